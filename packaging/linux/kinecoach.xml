<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kinecoach-programme">
    <comment>Kinecoach programme</comment>
    <icon name="kinecoach"/>
    <glob pattern="*.kcprogramme"/>
  </mime-type>
  <mime-type type="application/x-kinecoach-results">
    <comment>Kinecoach results</comment>
    <icon name="kinecoach"/>
    <glob pattern="*.kcresults"/>
  </mime-type>
</mime-info>
