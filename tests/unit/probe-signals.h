/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Signals of random settings for a ProbeCase. Each bus adds its -P to those that are wanted. */
#pragma once

#include "probe-case.h"

/* Draws on lines of its own, which rest for the first `delay` samples. */
typedef void SignalDrawer(ProbeCase *probe, double delay);

SignalDrawer probe_uart, probe_spi, probe_i2c, probe_can;

/* No buses. */
SignalDrawer probe_idle_line, probe_clock, probe_noise, probe_pwm;
SignalDrawer probe_pulse_code, probe_manchester, probe_one_wire, probe_usb, probe_carrier;
SignalDrawer probe_i2s, probe_ps2, probe_mdio, probe_quadrature, probe_parallel_bus;
SignalDrawer probe_held_ps2, probe_swd, probe_rc6;
