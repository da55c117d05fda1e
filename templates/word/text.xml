{# A run's bold is its own unless it stands in a caption, whose style is bold. #}
{% macro runs(some, in_caption=false, italic=false) -%}
{% for run in some %}
{% if run.target %}<w:fldSimple w:instr="REF _Ref{{ serials[run.target] }} \h \* MERGEFORMAT">{% endif -%}
<w:r><w:rPr>
{%- if run.bold %}<w:b/>{% elif in_caption %}<w:b w:val="0"/>{% endif %}
{%- if run.italic != italic %}<w:i/>{% endif %}
{%- if run.position != "normal" %}<w:vertAlign w:val="{{ 'superscript' if run.position == 'raised' else 'subscript' }}"/>{% endif -%}
</w:rPr><w:t xml:space="preserve">{{ run.text }}</w:t></w:r>
{%- if run.target %}</w:fldSimple>{% endif %}
{% endfor %}
{%- endmacro %}

{% macro paragraph(style, content, keep=false, new_page=false) -%}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{% if keep %}<w:keepNext/>{% endif %}{% if new_page %}<w:pageBreakBefore/>{% endif %}</w:pPr>{{ content }}</w:p>
{%- endmacro %}

{# Numbered by a field, so that Word renumbers when a co-author adds an exhibit. #}
{% macro caption(name, caption, is_above) %}
{% set content -%}
<w:r><w:t>{{ caption.word }}&#160;</w:t></w:r><w:bookmarkStart w:id="{{ serials[name] }}" w:name="_Ref{{ serials[name] }}"/>
<w:fldSimple w:instr="SEQ {{ caption.word }} \* ARABIC"><w:r><w:t>{{ caption.number }}</w:t></w:r></w:fldSimple><w:bookmarkEnd w:id="{{ serials[name] }}"/>
<w:r>{% if document.convention.titles_above %}<w:br/>{% else %}<w:t xml:space="preserve">. </w:t>{% endif %}</w:r>
{{ runs(caption.title, in_caption=true, italic=document.convention.titles_above) }}
{%- endset %}
{{ paragraph("Caption", content, keep=is_above) }}
{% endmacro %}
