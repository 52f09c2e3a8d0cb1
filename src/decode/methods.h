/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our wait(), put() and has_channel() on sigrokdecode.Decoder, which every decoder inherits. */
#pragma once

/* Both need Python's lock. Installing twice does nothing. */
void methods_install(void);

/* Before Python ends. */
void methods_restore(void);
