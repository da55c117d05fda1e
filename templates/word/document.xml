<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% from "word/text.xml" import paragraph, runs with context %}
{% from "word/exhibits.xml" import figure, table with context %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
<w:body>
{% set title = runs(outline.spell(document.title)) %}
{{ paragraph("Title", title) }}
{{ paragraph("Subtitle", runs(outline.spell(document.author))) if document.author }}
{% for section in outline.sections() %}
{# APA's text starts on a new page, under the title once more. #}
{{ paragraph("Heading1", title, new_page=true) if double_spaced and section.name == "methods" }}
{% set heading %}{% if section.number %}<w:r><w:t>{{ section.number }}&#8195;</w:t></w:r>{% endif %}{{ runs(section.heading) }}{% endset %}
{{ paragraph("Heading1", heading, new_page=double_spaced and section.name in ("summary", "references")) }}
{% set style = {"summary": "Abstract", "references": "Bibliography"}.get(section.name, "BodyText") %}
{% for kind, block in section.blocks %}
{{ table(block) if kind == "table" else figure(block) if kind == "figure" else paragraph(style, runs(block)) }}
{% endfor %}
{% endfor %}
<w:sectPr><w:{{ "header" if double_spaced else "footer" }}Reference w:type="default" r:id="pageNumber"/>
<w:pgSz w:w="{{ page.width }}" w:h="{{ page.height }}"/>
<w:pgMar{% for side in ("top", "right", "bottom", "left") %} w:{{ side }}="{{ page.margin }}"{% endfor %} w:header="720" w:footer="720" w:gutter="0"/>
</w:sectPr>
</w:body>
</w:document>
