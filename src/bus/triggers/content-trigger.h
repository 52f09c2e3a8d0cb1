/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fires on what a bus says: "i2c scl=6 sda=7 when address=0x50 error". */
#pragma once

#include "bus/triggers/trigger-kind.h"

extern const TriggerKind content_trigger;
