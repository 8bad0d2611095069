<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented glossary. -->
<mtf>
<conceptGrp>
  <concept>1</concept>
  <descripGrp><descrip type="Subject">kettles</descrip></descripGrp>
  <languageGrp><language lang="EN" type="English"/><termGrp><term>lid</term></termGrp></languageGrp>
  <languageGrp>
    <language lang="DE" type="German"/>
    <termGrp><term>Kappe</term><descripGrp><descrip type="Status">Forbidden</descrip></descripGrp></termGrp>
    <termGrp><term>Abdeckung</term><descripGrp><descrip type="Status">Admitted</descrip></descripGrp></termGrp>
    <termGrp><term>Deckel</term><descripGrp><descrip type="Status">Preferred</descrip></descripGrp></termGrp>
  </languageGrp>
</conceptGrp>
<conceptGrp>
  <concept>2</concept>
  <languageGrp><language lang="DE" type="German"/><termGrp><term>Tülle</term></termGrp></languageGrp>
  <languageGrp><language lang="EN" type="English"/><termGrp><term>spout</term></termGrp></languageGrp>
</conceptGrp>
</mtf>
