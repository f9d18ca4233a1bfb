<routes>
    <flow id="main" from="left0A0" to="A0right0" end="600" probability="0.15"/>
    <flow id="side" from="top0A0" to="A0bottom0" end="600" probability="0.05"/>
</routes>
