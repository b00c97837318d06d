<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="hills" tilewidth="16" tileheight="16" tilecount="16" columns="8">
 <image source="hills.png" width="128" height="32"/>
 <tile id="0" type="steep_up"/>
 <tile id="1" type="steep_down"/>
 <tile id="2" type="low_up"/>
 <tile id="3" type="high_up"/>
 <tile id="4" type="high_down"/>
 <tile id="5" type="low_down"/>
 <tile id="6" type="low"/>
 <tile id="8" type="ground"/>
 <tile id="9" type="ground"/>
 <tile id="10" type="ground"/>
 <tile id="11" type="ground"/>
 <tile id="12" type="ground"/>
 <tile id="13" type="ground"/>
 <tile id="14" type="ground"/>
</tileset>
