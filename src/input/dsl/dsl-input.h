/* SPDX-License-Identifier: GPL-3.0-or-later */
/* DreamSourceLab DSView's captures, .dsl. */
#pragma once

#include "input/format.h"

extern const InputFormat dsl_input;
