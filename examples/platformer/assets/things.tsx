<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="16" tileheight="16" tilecount="16" columns="8">
 <image source="things.png" width="128" height="32"/>
 <tile id="0" type="acorn"/>
 <tile id="2" type="beetle"/>
 <tile id="5" type="mushroom"/>
 <tile id="7" type="flag"/>
 <tile id="10" type="door"/>
 <tile id="11" type="sign"/>
 <tile id="12" type="start"/>
 <tile id="15" type="brambles"/>
</tileset>
