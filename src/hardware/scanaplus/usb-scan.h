/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds ScanaPLUS units among the FT232H devices, without claiming or resetting any. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define USB_PERMISSION_REMEDY                                                                      \
	"install the udev rule 60-edgewise.rules and plug the device in again "                    \
	"('edgewise --doctor' says how)"

enum { SCANAPLUS_VENDOR_ID = 0x0403, SCANAPLUS_PRODUCT_ID = 0x6014 };

typedef struct {
	uint8_t bus, address;
} UsbPlace;

/* `serial` is empty if the unit has none. */
typedef void UsbUnitFound(void *data, UsbPlace place, const char *serial);

void usb_scan(UsbUnitFound *found, void *data);
