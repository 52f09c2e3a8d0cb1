/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/obstacle.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launcher/elf-file.h"
#include "launcher/install.h"

static bool contains(const char *path, const char *text)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

	return file && g_mapped_file_get_length(file) &&
	       memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), text,
	              strlen(text));
}

static bool is_sandboxed(const char *program, const ElfFacts *facts)
{
	g_autofree char *target = realpath(program, NULL);

	if (target && (g_str_has_suffix(target, "/flatpak") || g_str_has_suffix(target, "/snap") ||
	               strstr(target, "/flatpak/")))
		return true;
	return !facts->is_elf &&
	       (contains(program, "flatpak run") || contains(program, "snap run"));
}

static bool changes_identity(const char *program)
{
	struct stat status;

	return !stat(program, &status) &&
	       ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
	        (status.st_mode & S_ISGID && status.st_gid != getgid()));
}

static bool has_own_libsigrok(const char *program, const ElfFacts *facts)
{
	g_autofree char *path = g_ascii_strdown(program, -1);
	g_autofree char *name = g_path_get_basename(path);
	/* A message that every libsigrok has; in two parts, or the launcher would have it too. */
	g_autofree char *mark = g_strconcat("libsigrok", " loglevel set to", NULL);

	if (facts->sigrok_soname[0] || facts->needs_sigrok_bindings)
		return false;
	return g_str_equal(name, "sigrok-cli") || g_str_equal(name, "pulseview") ||
	       g_str_has_suffix(name, ".appimage") || contains(program, mark);
}

char *obstacle_in(const char *program, const char *overlay_folder)
{
	g_autofree char *library = g_build_filename(overlay_folder, OVERLAY_LIBRARY, NULL);
	ElfFacts facts = elf_examine(program), overlay = elf_examine(library);

	if (is_sandboxed(program, &facts))
		return g_strdup(
			"runs in a Flatpak or Snap sandbox, which the overlay cannot enter");
	if (!facts.is_elf)
		return NULL;
	if (!facts.is_native)
		return g_strdup("is built for another kind of CPU than edgewise is");
	if (!facts.has_loader)
		return g_strdup("is statically linked, so the overlay cannot be loaded into it");
	if (facts.sigrok_soname[0] && !g_str_equal(facts.sigrok_soname, overlay.sigrok_soname))
		return g_strdup_printf("uses %s, but edgewise is built for %s", facts.sigrok_soname,
		                       overlay.sigrok_soname);
	if (has_own_libsigrok(program, &facts))
		return g_strdup("has its libsigrok statically linked or bundled, where the overlay "
		                "cannot reach it");
	if (facts.sigrok_soname[0] && changes_identity(program))
		return g_strdup(
			"is set-user-ID or set-group-ID, so the loader ignores the overlay");
	return NULL;
}
