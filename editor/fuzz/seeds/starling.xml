<TextureAtlas imagePath="sheet.png">
<SubTexture name="a1.png" x="0" y="0" width="8" height="6" frameX="-1" frameY="-2" frameWidth="12" frameHeight="12" pivotX="3" pivotY="4"/>
<SubTexture name="a2" x="16" y="0" width="4" height="8" rotated="true"/>
</TextureAtlas>
