<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets a software centre offer edgewise when a ScanaPLUS is plugged in. -->
<component>
  <id>org.example.edgewise</id>
  <name>edgewise</name>
  <summary>ScanaPLUS driver, more file formats and faster decoding for sigrok</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <provides>
    <binary>edgewise</binary>
    <modalias>usb:v0403p6014d*</modalias>
  </provides>
</component>
