<?xml version="1.0" encoding="UTF-8"?>
<!-- The type names are those that libsigrok and GTKWave register. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.sigrok.session">
    <comment>sigrok session</comment>
    <glob pattern="*.sr"/>
  </mime-type>
  <mime-type type="application/vnd.gtkwave-vcd">
    <comment>Value change dump</comment>
    <glob pattern="*.vcd"/>
  </mime-type>
</mime-info>
