/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/client.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/client-job.h"

/* A .sr file of this many samples has 256 MiB or more, and stock sigrok reads it for ten minutes.
 */
#define MAX_STREAMED_BYTES (UINT64_C(256) << 30)
/* Where only edges are paid for, this is half a million of the largest packets. */
#define MAX_SKIPPED_BYTES (UINT64_C(256) << 40)

enum {
	MAX_CHANNELS = 8 * UINT16_MAX, /* a packet's unit size has 16 bits */
	PULSEVIEW_CHANNELS = 64,
	/* Zoomed out, PulseView 0.4 draws false waveforms from samples of 8 bytes. */
	OLD_PULSEVIEW_CHANNELS = 56,
	PULSEVIEW_MEMORY_SHARE = 4,
};

/* Room for a QString of Qt 5 or 6. C returns a struct of this size as C++ returns that class. */
typedef struct {
	void *opaque[4];
} QtString;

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

/* QCoreApplication::applicationVersion(), or NULL. */
static char *qt_application_version(void)
{
	QtString (*get_version)(void);
	const gunichar2 *(*get_utf16)(const QtString *);

	*(void **)&get_version = dlsym(RTLD_DEFAULT, "_ZN16QCoreApplication18applicationVersionEv");
	*(void **)&get_utf16 = dlsym(RTLD_DEFAULT, "_ZNK7QString5utf16Ev");
	if (!get_version || !get_utf16)
		return NULL;

	QtString version = get_version();

	return g_utf16_to_utf8(get_utf16(&version), -1, NULL, NULL, NULL);
}

static void *ask_pulseview_channels(G_GNUC_UNUSED void *unused)
{
	g_autofree char *version = qt_application_version();
	bool is_mended = version && strverscmp(version, "0.5") >= 0;

	return GSIZE_TO_POINTER(is_mended ? PULSEVIEW_CHANNELS : OLD_PULSEVIEW_CHANNELS);
}

ClientLimits client_limits(ClientKind kind)
{
	static GOnce channels = G_ONCE_INIT;

	if (kind != CLIENT_PULSEVIEW)
		return (ClientLimits){ MAX_CHANNELS,
			               client_job_follows_edges() ? MAX_SKIPPED_BYTES
			                                          : MAX_STREAMED_BYTES,
			               false };

	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);

	return (ClientLimits){ GPOINTER_TO_SIZE(g_once(&channels, ask_pulseview_channels, NULL)),
		               memory / PULSEVIEW_MEMORY_SHARE, true };
}

bool client_is_decoding(void)
{
	return is_decoding;
}

void client_note_decoding(void)
{
	is_decoding = true;
}
