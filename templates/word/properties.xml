<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Word allows a property 255 characters. #}
<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title>{{ outline.spell.plain(document.title)[:255] }}</dc:title>
<dc:creator>{{ outline.spell.plain(document.author)[:255] }}</dc:creator>
<dc:description>Written by addreport {{ version }}</dc:description>
</cp:coreProperties>
