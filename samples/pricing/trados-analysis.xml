<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented sample. -->
<task name="analyse">
  <taskInfo><language lcid="1031" name="German (Germany)"/><settings reportLockedSegmentsSeparately="yes"/></taskInfo>
  <file name="kettle.docx.sdlxliff">
    <analyse>
      <perfect segments="0" words="0" characters="0"/>
      <inContextExact segments="0" words="0" characters="0"/>
      <exact segments="1" words="13" characters="67"/>
      <locked segments="1" words="4" characters="24"/>
      <crossFileRepeated segments="0" words="0" characters="0"/>
      <repeated segments="1" words="9" characters="36"/>
      <total segments="10" words="123" characters="534"/>
      <new segments="6" words="83" characters="352"/>
      <fuzzy min="50" max="74" segments="0" words="0" characters="0"/>
      <fuzzy min="75" max="84" segments="0" words="0" characters="0"/>
      <fuzzy min="85" max="94" segments="1" words="14" characters="55"/>
      <fuzzy min="95" max="99" segments="0" words="0" characters="0"/>
    </analyse>
  </file>
</task>
