<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Sizes and spaces are in points. A style without a size follows the one that it is based on. #}
{% macro style(name, base="Normal", size=0, before=0, after=0, lines=1, side="left", indent={}, bold=false, keep=false) %}
{% set id = name|title|replace(" ", "") %}
<w:style w:type="paragraph" w:styleId="{{ id }}"{% if name.startswith(("Table", "Figure", "Abstract", "Folio")) %} w:customStyle="1"{% endif %}>
<w:name w:val="{{ name }}"/><w:basedOn w:val="{{ base }}"/>{% if name == "heading 1" %}<w:next w:val="BodyText"/>{% endif %}<w:qFormat/>
<w:pPr>{% if keep %}<w:keepNext/>{% endif %}
<w:spacing w:before="{{ 20 * before }}" w:after="{{ 20 * after }}" w:line="{{ 240 * lines }}" w:lineRule="auto"/>
<w:ind{% for key, points in indent.items() %} w:{{ key }}="{{ 20 * points }}"{% endfor %}/><w:jc w:val="{{ side }}"/>
{% if name == "heading 1" %}<w:outlineLvl w:val="0"/>{% endif %}</w:pPr>
<w:rPr>{% if bold %}<w:b/>{% endif %}{% if size %}<w:sz w:val="{{ 2 * size }}"/>{% endif %}</w:rPr>
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults><w:rPrDefault><w:rPr>
<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/><w:lang w:val="{{ outline.locale }}"/>
</w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal">
<w:name w:val="Normal"/><w:qFormat/><w:pPr><w:widowControl/></w:pPr><w:rPr><w:sz w:val="{{ 24 if is_manuscript else 22 }}"/></w:rPr>
</w:style>
{# A caption is bold by its style and not by its runs, whose look a cross-reference would copy. #}
{% if double_spaced %}
{{ style("Title", before=96, after=24, lines=2, side="center", bold=true) -}}
{{ style("Subtitle", lines=2, side="center") -}}
{{ style("heading 1", lines=2, side="center", bold=true, keep=true) -}}
{{ style("Body Text", lines=2, indent={"firstLine": 36}) -}}
{{ style("Abstract", lines=2) -}}
{{ style("Bibliography", lines=2, indent={"left": 36, "hanging": 36}) -}}
{{ style("caption", before=12, lines=2, bold=true) -}}
{{ style("Table Note", before=6, after=12, lines=2) -}}
{{ style("Folio", side="right") -}}
{% else %}
{{ style("Title", size=17, after=12, side="center") -}}
{{ style("Subtitle", size=12, after=12, side="center") -}}
{{ style("heading 1", size=13, before=16, after=6, bold=true, keep=true) -}}
{{ style("Body Text", after=7) -}}
{{ style("Abstract", after=8, indent={"left": 24, "right": 24}) -}}
{{ style("Bibliography", size=10, after=3, indent={"left": 18, "hanging": 18}) -}}
{{ style("caption", size=10, before=8, after=6, bold=true) -}}
{{ style("Table Note", size=9, before=4, after=12) -}}
{{ style("Folio", side="center") -}}
{% endif %}
{{ style("Figure", before=8, side="center", keep=true) -}}
{{ style("Table Text", size=10, before=1, after=1) -}}
{{ style("Table Number", "TableText", before=1, after=1, side="right") -}}
{{ style("Table Spanner", "TableText", before=1, after=1, side="center") -}}
<w:style w:type="table" w:customStyle="1" w:styleId="RuledTable"><w:name w:val="Ruled Table"/><w:tblPr>
<w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders>
<w:tblCellMar><w:left w:w="50" w:type="dxa"/><w:right w:w="50" w:type="dxa"/></w:tblCellMar>
</w:tblPr></w:style>
</w:styles>
