/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/limits.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum {
	CHANNELS = 64,
	/* Zoomed out, PulseView 0.4 draws false waveforms from samples of 8 bytes. */
	CHANNELS_BEFORE_0_5 = 56,
	MEMORY_SHARE = 4,
};

/* Room for a QString of Qt 5 or 6. C returns a struct of this size as C++ returns that class. */
typedef struct {
	void *opaque[4];
} QtString;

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

static void *count_channels(G_GNUC_UNUSED void *unused)
{
	g_autofree char *version = qt_application_version();
	bool is_mended = version && strverscmp(version, "0.5") >= 0;

	return GSIZE_TO_POINTER(is_mended ? CHANNELS : CHANNELS_BEFORE_0_5);
}

ClientLimits pulseview_limits(void)
{
	static GOnce channels = G_ONCE_INIT;
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);

	return (ClientLimits){ .logic_channels =
		                       GPOINTER_TO_SIZE(g_once(&channels, count_channels, NULL)),
		               .sample_bytes = memory / MEMORY_SHARE,
		               .keeps_samples = true };
}
