<additional>
    <busStop id="bus-east.A" lane="A-B_0" startPos="50" endPos="70" />
    <busStop id="bus-east.C" lane="C-D_0" startPos="50" endPos="70" />
    <busStop id="bus-east.E" lane="E-east_0" startPos="50" endPos="70" />
    <busStop id="bus-west.E" lane="E-D_0" startPos="50" endPos="70" />
    <busStop id="bus-west.C" lane="C-B_0" startPos="50" endPos="70" />
    <busStop id="bus-west.A" lane="A-west_0" startPos="50" endPos="70" />
</additional>
