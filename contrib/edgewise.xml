<?xml version="1.0" encoding="UTF-8"?>
<!-- The vnd. names are those that libsigrok and GTKWave register. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.sigrok.session">
    <comment>sigrok session</comment>
    <glob pattern="*.sr"/>
  </mime-type>
  <mime-type type="application/vnd.gtkwave-vcd">
    <comment>Value change dump</comment>
    <glob pattern="*.vcd"/>
  </mime-type>
  <mime-type type="application/vnd.gtkwave-fst">
    <comment>Fast signal trace</comment>
    <glob pattern="*.fst"/>
  </mime-type>
  <mime-type type="application/x-saleae-capture">
    <comment>Saleae Logic 2 capture</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.sal"/>
  </mime-type>
  <!-- DSSSL style sheets end with .dsl too; the content tells them apart. -->
  <mime-type type="application/x-dsview-capture">
    <comment>DSView capture</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.dsl"/>
  </mime-type>
</mime-info>
