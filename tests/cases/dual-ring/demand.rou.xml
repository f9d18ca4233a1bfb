<routes>
    <!-- Made-up volumes. -->
    <flow id="NBL" from="NB_up" to="WB_dn" end="3600" period="exp(0.0250)"/>
    <flow id="NBT" from="NB_up" to="NB_dn" end="3600" period="exp(0.1667)"/>
    <flow id="NBR" from="NB_up" to="EB_dn" end="3600" period="exp(0.0333)"/>
    <flow id="SBL" from="SB_up" to="EB_dn" end="3600" period="exp(0.0306)"/>
    <flow id="SBT" from="SB_up" to="SB_dn" end="3600" period="exp(0.1528)"/>
    <flow id="SBR" from="SB_up" to="WB_dn" end="3600" period="exp(0.0278)"/>
    <flow id="EBL" from="EB_up" to="NB_dn" end="3600" period="exp(0.0333)"/>
    <flow id="EBT" from="EB_up" to="EB_dn" end="3600" period="exp(0.0722)"/>
    <flow id="EBR" from="EB_up" to="SB_dn" end="3600" period="exp(0.0222)"/>
    <flow id="WBL" from="WB_up" to="SB_dn" end="3600" period="exp(0.0417)"/>
    <flow id="WBT" from="WB_up" to="WB_dn" end="3600" period="exp(0.0833)"/>
    <flow id="WBR" from="WB_up" to="NB_dn" end="3600" period="exp(0.0250)"/>
</routes>
