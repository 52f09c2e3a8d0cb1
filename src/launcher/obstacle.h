/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Why the overlay could not work in a program. Running it anyway
 * would give stock behaviour unseen.
 */
#pragma once

/* A cause that fits after the program's name, to be freed; or NULL if none is in sight. */
char *obstacle_in(const char *program, const char *overlay_folder);

#define OBSTACLE_REMEDY "use your distribution's sigrok-cli and pulseview packages"
