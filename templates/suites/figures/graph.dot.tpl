graph [id="<%= key(diagram) %>-graph", bgcolor=transparent, newrank=true, nodesep=0.4, ranksep=0.3, pad=0.2,
  fontname=Helvetica, fontsize=10, style=rounded, labeljust=l];
node [fontname=Helvetica, fontsize=10, shape=box, style=rounded, height=0.36, margin="0.14,0.06"];
edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];
