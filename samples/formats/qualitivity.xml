<?xml version="1.0" encoding="utf-8"?>
<!-- An invented sample. -->
<QualitivityProfessional output_version="1.6"><Client><Project><Activity>
<Document id="d" name="kettle.docx.sdlxliff" sourceLang="en-GB" targetLang="de-DE">
 <Record id="1" paragraphId="p1" segmentId="1" stopped="2025-01-31T09:00:14.200" activeseconds="14" activeMiliseconds="14200">
  <translationOrigins><original confirmationLevel="Draft" translationStatus="AT" originType="nmt" originSystem="engine-a"/><updated confirmationLevel="Translated" originType="interactive"/></translationOrigins>
  <contentText><source>Fill the kettle with water.</source><targetOriginal>Füllen Sie den Kessel mit Wasser.</targetOriginal><targetUpdated>Füllen Sie den Kocher mit Wasser.</targetUpdated></contentText>
 </Record>
 <Record id="2" paragraphId="p1" segmentId="2" stopped="2025-01-31T09:00:22.700" activeseconds="8" activeMiliseconds="8500">
  <translationOrigins><original confirmationLevel="Draft" translationStatus="85%" originType="tm" originSystem="Kitchen"/><updated confirmationLevel="Translated" originType="interactive"/></translationOrigins>
  <contentText><source>Close the lid firmly.</source><targetOriginal>Schließen Sie den Deckel.</targetOriginal><targetUpdated>Schließen Sie den Deckel fest.</targetUpdated></contentText>
 </Record>
 <Record id="3" paragraphId="p2" segmentId="3" stopped="2025-01-31T09:00:42.700" activeseconds="20" activeMiliseconds="20000">
  <translationOrigins><original confirmationLevel="Unspecified"/><updated confirmationLevel="Translated" originType="interactive"/></translationOrigins>
  <contentText><source>Pour slowly.</source><targetOriginal/><targetUpdated>Gießen Sie langsam.</targetUpdated></contentText>
  <keyStrokes><ks text="G" system="" origin=""/></keyStrokes>
 </Record>
 <Record id="4" paragraphId="p1" segmentId="1" stopped="2025-01-31T09:00:48.500" activeseconds="5" activeMiliseconds="5800">
  <translationOrigins><original confirmationLevel="Translated" originType="interactive"/><updated confirmationLevel="Translated" originType="interactive"/></translationOrigins>
  <contentText><source>Fill the kettle with water.</source><targetOriginal>Füllen Sie den Kocher mit Wasser.</targetOriginal><targetUpdated>Füllen Sie den Wasserkocher mit Wasser.</targetUpdated></contentText>
 </Record>
</Document>
</Activity></Project></Client></QualitivityProfessional>
