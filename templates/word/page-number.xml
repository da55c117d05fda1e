<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set tag = "hdr" if double_spaced else "ftr" %}
<w:{{ tag }} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:p><w:pPr><w:pStyle w:val="Folio"/></w:pPr><w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>
</w:{{ tag }}>
