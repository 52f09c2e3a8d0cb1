/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads an FT232H's stream with many transfers in flight, which libftdi cannot do safely. */
#pragma once

#include <libusb.h>

#include "hardware/scanaplus/link.h"

/* False at full speed, where packets are smaller and too slow even for the idle stream. */
bool usb_stream_is_possible(libusb_device *device);

/* As `stream` of Link. No transfer is left in flight when it returns. */
bool usb_stream(libusb_context *context, libusb_device_handle *handle, const LinkReceiver *receiver,
                GError **error);
