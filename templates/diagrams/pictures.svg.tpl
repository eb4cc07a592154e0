<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="<%= width %>" height="<%= height %>" viewBox="0 0 <%= width %> <%= height %>">
<style>.node.solid > *, .node.final > ellipse:first-of-type { fill: black; }</style>
<rect width="<%= width %>" height="<%= height %>" fill="white"/>
<% for _, picture in ipairs(pictures) do %>
<g transform="translate(<%= margin %> <%= picture.y %>)">
<text y="-10" font-family="Helvetica, Arial, sans-serif" font-size="14" font-weight="bold"><%= picture.title %></text>
<%== picture.svg %>
</g>
<% end %>
</svg>
