/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a word that has to be one of a list, which ends with NULL. */
#pragma once

#include <glib.h>

/*
 * The word's place in the list. Letter case counts only where two choices differ by nothing else,
 * and true, on and 1 stand for yes, as their opposites do for no. If there is none, the result is
 * -1 and the error lists the choices.
 */
int choice_find(const char *const *choices, const char *word, GError **error);
