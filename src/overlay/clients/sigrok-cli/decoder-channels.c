/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoder-channels.h"

#include <libsigrok/libsigrok.h>

#include "base/error.h"
#include "overlay/clients/sigrok-cli/job.h"

enum { MOST_LISTED = 64 };

static GSList *instances;
static _Thread_local const GSList *device_channels;

void decoder_channels_add_instance(const struct srd_decoder_inst *instance)
{
	instances = g_slist_append(instances, (void *)instance);
}

void decoder_channels_note_device(const GSList *channels)
{
	device_channels = channels;
}

/* The instance's part of the command line. */
static const CliModule *argument_of(const struct srd_decoder_inst *instance)
{
	const CliStack *stack = cli_job()->stacks;
	size_t place = (size_t)g_slist_index(instances, instance);

	for (; place >= stack->count; stack++)
		place -= stack->count;
	return &stack->decoders[place];
}

/* The name given for one of the decoder's channels; "" if it is left out, NULL if the id is. */
static const char *name_given(const CliModule *argument, const char *id)
{
	GVariant *name = g_hash_table_lookup(argument->options, id);

	return name ? g_variant_get_string(name, NULL) : NULL;
}

static const struct sr_channel *channel_named(const char *name)
{
	for (const GSList *each = device_channels; each; each = each->next)
		if (!g_strcmp0(((struct sr_channel *)each->data)->name, name))
			return each->data;
	return NULL;
}

static char *list_logic_channels(void)
{
	GString *list = g_string_new(NULL);
	size_t count = 0;

	for (const GSList *each = device_channels; each; each = each->next) {
		const struct sr_channel *channel = each->data;

		if (channel->type == SR_CHANNEL_LOGIC && count++ < MOST_LISTED)
			g_string_append_printf(list, "%s%s",
			                       count > 1 ? ", " : "the logic channels are ",
			                       excerpt_of(channel->name).text);
	}
	if (count > MOST_LISTED)
		g_string_append_printf(list, " and %zu more, which --show lists",
		                       count - MOST_LISTED);
	if (!count)
		g_string_append(list, "there are no logic channels");
	return g_string_free(list, FALSE);
}

static bool check_name(const struct srd_decoder_inst *instance, const char *id, const char *name,
                       GError **error)
{
	const struct sr_channel *channel = channel_named(name);

	if (channel && channel->type == SR_CHANNEL_LOGIC)
		return true;

	g_autofree char *list = list_logic_channels();

	return fail(error, ERROR_ARGUMENT, "-P %s:%s: %s %s; %s", instance->decoder->id, id,
	            channel ? "a decoder cannot read the analog channel" : "there is no channel",
	            excerpt_of(name).text, list);
}

bool decoder_channels_check(const struct srd_decoder_inst *instance, GError **error)
{
	const CliModule *argument = argument_of(instance);
	g_autoptr(GSList) wanted = g_slist_concat(g_slist_copy(instance->decoder->channels),
	                                          g_slist_copy(instance->decoder->opt_channels));
	const char *missing = NULL;
	bool is_default_order = true;

	for (GSList *each = wanted; each; each = each->next) {
		const struct srd_channel *input = each->data;
		const char *name = name_given(argument, input->id);

		if (name && !check_name(instance, input->id, name, error))
			return false;
		if (name)
			is_default_order &= channel_named(name)->index == input->order;
		else if (!missing && g_slist_find(instance->decoder->channels, input))
			missing = input->id;
	}
	/* Without a channel that it needs, a decoder reads the first ones whatever was named. */
	if (!missing || is_default_order)
		return true;

	g_autofree char *list = list_logic_channels();

	return fail(error, ERROR_ARGUMENT, "-P %s also needs %s=CHANNEL; %s", instance->decoder->id,
	            missing, list);
}
