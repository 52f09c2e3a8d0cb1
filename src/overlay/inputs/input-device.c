/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/input-device.h"

#include "base/error.h"
#include "overlay/clients/client.h"
#include "overlay/sessions/session.h"

static void add_groups(Device *device, const ChannelPlan *plan)
{
	GSList *channels = sr_dev_inst_channels_get(device->handle);

	for (size_t i = 0, at = 0; i < plan->groups->len; i++) {
		const PlannedGroup *group = &g_array_index(plan->groups, PlannedGroup, i);

		channels = g_slist_nth(channels, (guint)(group->first_channel - at));
		at = group->first_channel;
		device_add_group(device, group->name, channels, group->channel_count);
	}
}

static void make_device(InputDevice *input)
{
	const ChannelPlan *plan = input->plan;
	Device *device = input->device = device_new(NULL, NULL);

	/* A logic channel's index is its bit in a sample. */
	for (guint i = 0, spare = 0; i < plan->logic_names->len; i++) {
		if (spare < plan->spare_bits->len &&
		    g_array_index(plan->spare_bits, size_t, spare) == i)
			spare++;
		else
			device_add_channel(device, SR_CHANNEL_LOGIC, plan->logic_names->pdata[i])
				->index = (int)i;
	}
	input->analog = g_new0(AnalogOutlet, plan->analog_names->len);
	for (guint i = 0; i < plan->analog_names->len; i++) {
		input->analog[i].channel =
			device_add_channel(device, SR_CHANNEL_ANALOG, plan->analog_names->pdata[i]);
		input->analog[i].channel->index = (int)(plan->logic_names->len + i);
	}
	add_groups(device, plan);
	device_publish(device);
}

bool input_device_adopt(InputDevice *input, ChannelPlan *plan, GError **error)
{
	if (input->plan && !channel_plan_has_same_channels(plan, input->plan)) {
		channel_plan_free(plan);
		return fail(error, ERROR_DATA,
		            "the file's signals have changed since it was opened; open it again in "
		            "place of reloading");
	}
	channel_plan_free(input->plan);
	input->plan = plan;
	if (!input->device)
		make_device(input);
	channel_origins_attach(sr_dev_inst_channels_get(input->device->handle), plan->origins);
	for (guint i = 0; i < plan->meanings->len; i++)
		input->analog[i].meaning = g_array_index(plan->meanings, AnalogMeaning, i);
	return true;
}

BusOutlet input_device_outlet(const InputDevice *input)
{
	return (BusOutlet){ .deliver = session_deliver,
		            .data = input->device,
		            .analog = input->analog,
		            .style = client_packet_style(),
		            .request = device_update_request(input->device)
		                               ? &input->device->request
		                               : NULL };
}

void input_device_clear(InputDevice *input)
{
	if (input->device)
		session_remove_device(input->device);
	g_clear_pointer(&input->device, device_free);
	g_clear_pointer(&input->plan, channel_plan_free);
	g_clear_pointer(&input->analog, g_free);
}
