/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/client.h"

#include <errno.h>
#include <glib.h>
#include <stdatomic.h>
#include <unistd.h>

#define MAX_STREAMED_BYTES (UINT64_C(256) << 30)

enum { MAX_CHANNELS = 1 << 20, PULSEVIEW_CHANNELS = 64, PULSEVIEW_MEMORY_SHARE = 4 };

static atomic_bool is_decoding;

static ClientKind kind_of_program(const char *path)
{
	g_autofree char *name = g_path_get_basename(path ? path : "");

	if (g_str_has_prefix(name, "sigrok-cli"))
		return CLIENT_SIGROK_CLI;
	return g_str_has_prefix(name, "pulseview") ? CLIENT_PULSEVIEW : CLIENT_OTHER;
}

static void *identify(G_GNUC_UNUSED void *unused)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	ClientKind kind = kind_of_program(program);

	/* Under valgrind or an emulator, only the name it was called by tells. */
	return GINT_TO_POINTER(kind != CLIENT_OTHER ? kind
	                                            : kind_of_program(program_invocation_name));
}

ClientKind client_kind(void)
{
	static GOnce once = G_ONCE_INIT;

	return GPOINTER_TO_INT(g_once(&once, identify, NULL));
}

ClientLimits client_limits(ClientKind kind)
{
	if (kind != CLIENT_PULSEVIEW)
		return (ClientLimits){ MAX_CHANNELS, MAX_STREAMED_BYTES, false };

	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);

	return (ClientLimits){ PULSEVIEW_CHANNELS, memory / PULSEVIEW_MEMORY_SHARE, true };
}

bool client_is_decoding(void)
{
	return is_decoding;
}

void client_note_decoding(void)
{
	is_decoding = true;
}
