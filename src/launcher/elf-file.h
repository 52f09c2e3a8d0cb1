/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The few facts about an executable or library that decide whether a preload can work in it. */
#pragma once

#include <stdbool.h>

typedef struct {
	bool is_elf;
	bool is_native; /* for this kind of CPU, and whole */
	bool has_loader;
	bool needs_sigrok_bindings;
	char sigrok_soname[32]; /* of the libsigrok that it needs; or empty */
} ElfFacts;

/* All false for a file that cannot be read. */
ElfFacts elf_examine(const char *path);
