/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * PulseView 0.4.2 publishes a run's first segment before it has put samples in it, and aborts if
 * its main thread lays out the view in between. So that thread is made to wait meanwhile.
 */
#pragma once

/* Returns when the main thread waits, or has not come to its event loop in time. */
void gui_pause(void);
void gui_resume(void);
