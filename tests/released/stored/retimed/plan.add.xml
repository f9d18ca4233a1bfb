<additional>
  <tlLogic id="A0" type="static" programID="0-retimed" offset="0">
    <phase duration="10" state="GGgrrrGGgrrr" />
    <phase duration="3" state="yyyrrryyyrrr" />
    <phase duration="14" state="rrrGGgrrrGGg" />
    <phase duration="3" state="rrryyyrrryyy" />
  </tlLogic>
</additional>
