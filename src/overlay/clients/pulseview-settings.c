/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview-settings.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/client.h"
#include "base/error.h"
#include "base/log.h"
#include "overlay/api-input.h"

#define SETTINGS_FILE "sigrok/PulseView.conf"
#define TYPE_KEY "device_type"
#define IMPORT_TYPE "inputfile"
#define FORMAT_KEY "device\\format"

static char *defaults_folder(void)
{
	return g_build_filename(g_get_user_config_dir(), "edgewise", NULL);
}

static bool is_our_import(GKeyFile *settings, const char *tab)
{
	g_autofree char *type = g_key_file_get_value(settings, tab, TYPE_KEY, NULL);
	g_autofree char *format = g_key_file_get_value(settings, tab, FORMAT_KEY, NULL);

	return type && g_str_equal(type, IMPORT_TYPE) && input_format_named(format);
}

/* Through a link and with the old mode, as Qt saves it. */
static bool save(GKeyFile *settings, const char *path, GError **error)
{
	g_autofree char *target = realpath(path, NULL);
	g_autofree char *text = g_key_file_to_data(settings, NULL, NULL);
	struct stat old;
	int mode = stat(path, &old) ? DEFFILEMODE : (int)(old.st_mode & ACCESSPERMS);

	return g_file_set_contents_full(target ? target : path, text, -1,
	                                G_FILE_SET_CONTENTS_CONSISTENT, mode, error);
}

/* A default counts only where the key is missing, so those of earlier tabs do no harm. */
static bool add_defaults(const GPtrArray *tabs, GError **error)
{
	g_autofree char *base = defaults_folder();
	g_autofree char *path = g_build_filename(base, SETTINGS_FILE, NULL);
	g_autofree char *folder = g_path_get_dirname(path);
	g_autoptr(GKeyFile) defaults = g_key_file_new();

	g_key_file_load_from_file(defaults, path, G_KEY_FILE_NONE, NULL);
	for (guint i = 0; i < tabs->len; i++)
		g_key_file_set_value(defaults, tabs->pdata[i], TYPE_KEY, IMPORT_TYPE);
	if (g_mkdir_with_parents(folder, S_IRWXU))
		return fail_errno(error, "cannot create %s", folder);
	return save(defaults, path, error);
}

void pulseview_settings_hide_imports(void)
{
	if (client_kind() != CLIENT_PULSEVIEW)
		return;

	g_autofree char *path = g_build_filename(g_get_user_config_dir(), SETTINGS_FILE, NULL);
	g_autoptr(GKeyFile) settings = g_key_file_new();
	g_autoptr(GPtrArray) ours = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	if (!g_key_file_load_from_file(settings, path, G_KEY_FILE_KEEP_COMMENTS, NULL))
		return;

	g_auto(GStrv) groups = g_key_file_get_groups(settings, NULL);

	for (char **group = groups; *group; group++)
		if (is_our_import(settings, *group)) {
			g_key_file_remove_key(settings, *group, TYPE_KEY, NULL);
			g_ptr_array_add(ours, *group);
		}
	if (ours->len && !add_defaults(ours, &error))
		log_notice("imported files will not open again at the next start: %s",
		           error->message);
	g_clear_error(&error);
	if (ours->len && !save(settings, path, &error))
		log_notice("without edgewise, PulseView may need -c to start: %s", error->message);
}

void pulseview_settings_prepare(void)
{
	if (client_kind() != CLIENT_PULSEVIEW)
		return;

	g_autofree char *ours = defaults_folder();
	g_autofree char *others = g_strjoinv(":", (char **)g_get_system_config_dirs());
	g_autofree char *all = g_strconcat(ours, ":", others, NULL);

	/* QSettings looks in these folders for a key that the user's file does not have. */
	g_setenv("XDG_CONFIG_DIRS", all, TRUE);
	/* An earlier edgewise may have left imports that stock cannot start with. */
	pulseview_settings_hide_imports();
	atexit(pulseview_settings_hide_imports);
}
