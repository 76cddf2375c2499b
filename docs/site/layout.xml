<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title=""/>
    <tab type="pages" visible="yes" title=""/>
    <tab type="filelist" visible="yes" title="The layer's reference"
         intro="The headers of the layer (check) and of its findings (report)."/>
    <tab type="classlist" visible="yes" title="The layer's structures"/>
  </navindex>
</doxygenlayout>
