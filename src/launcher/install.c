/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/install.h"

#include <stdlib.h>
#include <unistd.h>

#include "launcher/elf-file.h"

#define LAUNCHER_NAME "edgewise"

char *install_find_folder(GError **error)
{
	g_autofree char *launcher = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *beside = g_path_get_dirname(launcher ? launcher : ".");
	/* Relative, so that an installation can be moved. */
	g_autofree char *installed = g_canonicalize_filename(OVERLAY_FOLDER_FROM_BIN, beside);
	const char *folders[] = { beside, installed };

	for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
		g_autofree char *library = g_build_filename(folders[i], OVERLAY_LIBRARY, NULL);

		if (access(library, F_OK))
			continue;

		/* The loader would only warn, and run the client without the overlay. */
		ElfFacts facts = elf_examine(library);

		if (facts.is_native && facts.sigrok_soname[0])
			return g_strdup(folders[i]);
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
		            "%s is damaged or cannot be read; install edgewise again", library);
		return NULL;
	}
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
	            "the overlay library %s/" OVERLAY_LIBRARY " is missing; install edgewise again",
	            installed);
	return NULL;
}

/* At the end, since a sanitizer's runtime has to stay first. */
static void extend_variable(const char *name, const char *item)
{
	const char *old = g_getenv(name);
	g_auto(GStrv) items = g_strsplit(old ? old : "", ":", 0);
	g_autofree char *extended =
		old && *old ? g_strconcat(old, ":", item, NULL) : g_strdup(item);

	if (!g_strv_contains((const char *const *)items, item))
		g_setenv(name, extended, TRUE);
}

bool install_preload(const char *folder, GError **error)
{
	g_autofree char *library = g_build_filename(folder, OVERLAY_LIBRARY, NULL);

	if (strpbrk(folder, ":;$")) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
		            "the loader cannot preload from %s, whose path has one of : ; $ in it; "
		            "install edgewise elsewhere",
		            folder);
		return false;
	}
	/* A space ends a path in LD_PRELOAD, but not in the search path. */
	if (strchr(folder, ' '))
		extend_variable("LD_LIBRARY_PATH", folder);
	extend_variable("LD_PRELOAD", strchr(folder, ' ') ? OVERLAY_LIBRARY : library);
	return true;
}

static bool is_link_to_launcher(const char *path)
{
	g_autofree char *target =
		g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;

	return target && g_str_has_suffix(target, "/" LAUNCHER_NAME) &&
	       !g_str_has_suffix(path, "/" LAUNCHER_NAME);
}

char *install_find_command(const char *name)
{
	if (strchr(name, '/'))
		return access(name, F_OK) ? NULL : g_strdup(name);

	g_auto(GStrv) folders =
		g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin:/bin", ":", 0);

	for (char **folder = folders; *folder; folder++) {
		g_autofree char *path = g_build_filename(**folder ? *folder : ".", name, NULL);

		if (!access(path, X_OK) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
		    !is_link_to_launcher(path))
			return g_steal_pointer(&path);
	}
	return NULL;
}
