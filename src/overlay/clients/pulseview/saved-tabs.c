/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/saved-tabs.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/log.h"
#include "overlay/clients/pulseview/limits.h"
#include "overlay/library/real.h"
#include "overlay/modules.h"

#define SETTINGS_FILE "sigrok/PulseView.conf"
#define TYPE_KEY "device_type"
#define IMPORT_TYPE "inputfile"
#define SESSION_FILE_TYPE "sessionfile"
#define FORMAT_KEY "device\\format"

/* Then all .sr files are hidden, which saves reading their names in Qt's spelling. */
static atomic_bool has_session_file_that_stock_refuses;

static char *defaults_folder(void)
{
	return g_build_filename(g_get_user_config_dir(), "edgewise", NULL);
}

static bool needs_overlay(GKeyFile *settings, const char *tab, const char *type)
{
	g_autofree char *format = g_key_file_get_value(settings, tab, FORMAT_KEY, NULL);

	if (!g_strcmp0(type, SESSION_FILE_TYPE))
		return has_session_file_that_stock_refuses;
	return !g_strcmp0(type, IMPORT_TYPE) && input_format_named(format);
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

static bool save_defaults(GKeyFile *defaults, const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (g_mkdir_with_parents(folder, S_IRWXU))
		return fail_errno(error, "cannot create %s", folder);
	return save(defaults, path, error);
}

/* Returns whether any has moved. */
static bool move_types(GKeyFile *settings, GKeyFile *defaults)
{
	g_auto(GStrv) groups = g_key_file_get_groups(settings, NULL);
	bool has_moved = false;

	for (char **tab = groups; *tab; tab++) {
		g_autofree char *type = g_key_file_get_value(settings, *tab, TYPE_KEY, NULL);

		if (!needs_overlay(settings, *tab, type))
			continue;
		g_key_file_set_value(defaults, *tab, TYPE_KEY, type);
		g_key_file_remove_key(settings, *tab, TYPE_KEY, NULL);
		has_moved = true;
	}
	return has_moved;
}

void saved_tabs_hide(void)
{
	g_autofree char *folder = defaults_folder();
	g_autofree char *defaults_path = g_build_filename(folder, SETTINGS_FILE, NULL);
	g_autofree char *path = g_build_filename(g_get_user_config_dir(), SETTINGS_FILE, NULL);
	g_autoptr(GKeyFile) settings = g_key_file_new();
	g_autoptr(GKeyFile) defaults = g_key_file_new();
	g_autoptr(GError) error = NULL;

	/* A default counts only where the key is missing, so those of earlier tabs do no harm. */
	g_key_file_load_from_file(defaults, defaults_path, G_KEY_FILE_NONE, NULL);
	if (!g_key_file_load_from_file(settings, path, G_KEY_FILE_KEEP_COMMENTS, NULL) ||
	    !move_types(settings, defaults))
		return;
	if (!save_defaults(defaults, defaults_path, &error))
		log_notice("imported files will not open again at the next start: %s",
		           error->message);
	g_clear_error(&error);
	if (!save(settings, path, &error))
		log_notice("without edgewise, PulseView may need -c to start: %s", error->message);
}

/* PulseView aborts at a sample that is too wide for it. */
static bool fits_pulseview(struct sr_session *stock_session)
{
	g_autoptr(GSList) devices = NULL;
	g_autoptr(GVariant) unitsize = NULL;

	return REAL(sr_session_dev_list)(stock_session, &devices) == SR_OK && devices &&
	       REAL(sr_config_get)(sr_dev_inst_driver_get(devices->data), devices->data, NULL,
	                           SR_CONF_CAPTURE_UNITSIZE, &unitsize) == SR_OK &&
	       g_variant_get_uint64(unitsize) <= pulseview_limits().logic_channels / 8;
}

void saved_tabs_note_session_file(struct sr_context *context, const char *filename,
                                  bool is_too_large)
{
	struct sr_session *session = NULL;
	int log_level = sr_log_loglevel_get();

	sr_log_loglevel_set(SR_LOG_NONE);

	bool is_loaded = REAL(sr_session_load)(context, filename, &session) == SR_OK;

	if (is_too_large || !is_loaded || !fits_pulseview(session))
		has_session_file_that_stock_refuses = true;
	if (is_loaded)
		REAL(sr_session_destroy)(session);
	sr_log_loglevel_set(log_level);
}

void saved_tabs_prepare(void)
{
	g_autofree char *ours = defaults_folder();
	g_autofree char *others = g_strjoinv(":", (char **)g_get_system_config_dirs());
	g_autofree char *all = g_strconcat(ours, ":", others, NULL);

	/* QSettings looks in these folders for a key that the user's file does not have. */
	g_setenv("XDG_CONFIG_DIRS", all, TRUE);
	atexit(saved_tabs_hide);
}
