/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Saleae Logic 2's captures, .sal. The vendor does not document them. */
#pragma once

#include "input/format.h"

extern const InputFormat sal_input;
