<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{%- for file in pages | sort(attribute="url", case_sensitive=true) if file.page.canonical_url and not file.page.meta.unlisted %}
<url><loc>{{ file.page.canonical_url | e }}</loc>
  {%- if file.page.update_date != knowledge_undated %}<lastmod>{{ file.page.update_date }}</lastmod>{% endif -%}
</url>
{%- endfor %}
</urlset>
