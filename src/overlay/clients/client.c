/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/client.h"

#include <errno.h>

#include "overlay/clients/output-hooks.h"
#include "overlay/clients/pulseview/profile.h"
#include "overlay/clients/sigrok-cli/profile.h"

static ClientLimits streaming_limits(void)
{
	return STREAMING_LIMITS;
}

static const ClientProfile other_profile = { .limits = streaming_limits };

static const ClientProfile *profile_of_program(const char *path)
{
	g_autofree char *name = g_path_get_basename(path ? path : "");

	if (g_str_has_prefix(name, "sigrok-cli"))
		return &cli_profile;
	return g_str_has_prefix(name, "pulseview") ? &pulseview_profile : &other_profile;
}

static void *identify(G_GNUC_UNUSED void *unused)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	const ClientProfile *profile = profile_of_program(program);

	/* Under valgrind or an emulator, only the name it was called by tells. */
	return (void *)(profile != &other_profile ? profile
	                                          : profile_of_program(program_invocation_name));
}

const ClientProfile *client_profile(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, identify, NULL);
}

PacketStyle client_packet_style(void)
{
	return client_profile()->packet_style ? client_profile()->packet_style()
	                                      : (PacketStyle){ 0 };
}

void client_before_samples(struct sr_dev_inst *device)
{
	if (client_profile()->before_samples)
		client_profile()->before_samples(device);
}

int client_status_for(int status)
{
	return client_profile()->status_for ? client_profile()->status_for(status) : status;
}

GHashTable *client_typed_options(FormatUse use, const char *id)
{
	return client_profile()->typed_options ? client_profile()->typed_options(use, id) : NULL;
}

const OutputHooks *client_output_hooks(void)
{
	static const OutputHooks none;

	return client_profile()->outputs ? client_profile()->outputs : &none;
}
