<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- An invented sample. -->
<TS version="2.1" language="de_DE" sourcelanguage="en">
<context>
    <name>Kettle</name>
    <message><source>Close</source><translation>Schließen</translation></message>
    <message><source>Keep warm</source><translation type="unfinished">Warm halten</translation></message>
    <message numerus="yes">
        <source>%n cup(s)</source>
        <translation><numerusform>%n Tasse</numerusform><numerusform>%n Tassen</numerusform></translation>
    </message>
    <message><source>Descale</source><translation type="unfinished"/></message>
    <message><source>Boil</source><translation type="vanished">Kochen</translation></message>
</context>
</TS>
