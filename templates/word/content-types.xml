<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set word = "application/vnd.openxmlformats-officedocument.wordprocessingml" %}
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Default Extension="png" ContentType="image/png"/>
<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
<Override PartName="/word/document.xml" ContentType="{{ word }}.document.main+xml"/>
<Override PartName="/word/styles.xml" ContentType="{{ word }}.styles+xml"/>
<Override PartName="/word/settings.xml" ContentType="{{ word }}.settings+xml"/>
<Override PartName="/word/page-number.xml" ContentType="{{ word }}.{{ 'header' if double_spaced else 'footer' }}+xml"/>
</Types>
