/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Brings our errors and notices to the screen. PulseView has them only in its log. */
#pragma once

/* Does nothing more until the first message comes. */
void notifications_prepare(void);
