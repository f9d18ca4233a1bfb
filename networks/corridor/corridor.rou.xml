<routes>
    <vType id="bus" vClass="bus" />
    <flow id="bus-east" type="bus" begin="0" end="3600" period="360">
        <route edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-east" />
        <stop busStop="bus-east.A" duration="15" />
        <stop busStop="bus-east.C" duration="15" />
        <stop busStop="bus-east.E" duration="15" />
    </flow>
    <flow id="bus-west" type="bus" begin="0" end="3600" period="360">
        <route edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-west" />
        <stop busStop="bus-west.E" duration="15" />
        <stop busStop="bus-west.C" duration="15" />
        <stop busStop="bus-west.A" duration="15" />
    </flow>
    <routeDistribution id="west">
        <route id="west.0" edges="west-A west-A.1 A-Asouth" probability="0.0605" />
        <route id="west.1" edges="west-A west-A.1 A-B A-B.1 B-Bsouth" probability="0.053845" />
        <route id="west.2" edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-Csouth" probability="0.0479221" />
        <route id="west.3" edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-Dsouth" probability="0.0426506" />
        <route id="west.4" edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Esouth" probability="0.0379591" />
        <route id="west.5" edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-east" probability="0.558406" />
        <route id="west.6" edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Enorth" probability="0.0310574" />
        <route id="west.7" edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-Dnorth" probability="0.034896" />
        <route id="west.8" edges="west-A west-A.1 A-B A-B.1 B-C B-C.1 C-Cnorth" probability="0.0392089" />
        <route id="west.9" edges="west-A west-A.1 A-B A-B.1 B-Bnorth" probability="0.044055" />
        <route id="west.10" edges="west-A west-A.1 A-Anorth" probability="0.0495" />
    </routeDistribution>
    <routeDistribution id="east">
        <route id="east.0" edges="east-E east-E.1 E-Enorth" probability="0.0605" />
        <route id="east.1" edges="east-E east-E.1 E-D E-D.1 D-Dnorth" probability="0.053845" />
        <route id="east.2" edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-Cnorth" probability="0.0479221" />
        <route id="east.3" edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-Bnorth" probability="0.0426506" />
        <route id="east.4" edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Anorth" probability="0.0379591" />
        <route id="east.5" edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-west" probability="0.558406" />
        <route id="east.6" edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Asouth" probability="0.0310574" />
        <route id="east.7" edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-Bsouth" probability="0.034896" />
        <route id="east.8" edges="east-E east-E.1 E-D E-D.1 D-C D-C.1 C-Csouth" probability="0.0392089" />
        <route id="east.9" edges="east-E east-E.1 E-D E-D.1 D-Dsouth" probability="0.044055" />
        <route id="east.10" edges="east-E east-E.1 E-Esouth" probability="0.0495" />
    </routeDistribution>
    <routeDistribution id="Anorth">
        <route id="Anorth.0" edges="Anorth-A Anorth-A.1 A-west" probability="0.275" />
        <route id="Anorth.1" edges="Anorth-A Anorth-A.1 A-Asouth" probability="0.5" />
        <route id="Anorth.2" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-Bsouth" probability="0.0136125" />
        <route id="Anorth.3" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-C B-C.1 C-Csouth" probability="0.0121151" />
        <route id="Anorth.4" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-Dsouth" probability="0.0107825" />
        <route id="Anorth.5" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Esouth" probability="0.00959639" />
        <route id="Anorth.6" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-east" probability="0.14117" />
        <route id="Anorth.7" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Enorth" probability="0.00785159" />
        <route id="Anorth.8" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-Dnorth" probability="0.00882201" />
        <route id="Anorth.9" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-C B-C.1 C-Cnorth" probability="0.00991237" />
        <route id="Anorth.10" edges="Anorth-A Anorth-A.1 A-B A-B.1 B-Bnorth" probability="0.0111375" />
    </routeDistribution>
    <routeDistribution id="Asouth">
        <route id="Asouth.0" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-Bsouth" probability="0.0166375" />
        <route id="Asouth.1" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-C B-C.1 C-Csouth" probability="0.0148074" />
        <route id="Asouth.2" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-Dsouth" probability="0.0131786" />
        <route id="Asouth.3" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Esouth" probability="0.0117289" />
        <route id="Asouth.4" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-east" probability="0.172541" />
        <route id="Asouth.5" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Enorth" probability="0.00959639" />
        <route id="Asouth.6" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-C B-C.1 C-D C-D.1 D-Dnorth" probability="0.0107825" />
        <route id="Asouth.7" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-C B-C.1 C-Cnorth" probability="0.0121151" />
        <route id="Asouth.8" edges="Asouth-A Asouth-A.1 A-B A-B.1 B-Bnorth" probability="0.0136125" />
        <route id="Asouth.9" edges="Asouth-A Asouth-A.1 A-Anorth" probability="0.5" />
        <route id="Asouth.10" edges="Asouth-A Asouth-A.1 A-west" probability="0.225" />
    </routeDistribution>
    <routeDistribution id="Bnorth">
        <route id="Bnorth.0" edges="Bnorth-B Bnorth-B.1 B-A B-A.1 A-Anorth" probability="0.0166375" />
        <route id="Bnorth.1" edges="Bnorth-B Bnorth-B.1 B-A B-A.1 A-west" probability="0.24475" />
        <route id="Bnorth.2" edges="Bnorth-B Bnorth-B.1 B-A B-A.1 A-Asouth" probability="0.0136125" />
        <route id="Bnorth.3" edges="Bnorth-B Bnorth-B.1 B-Bsouth" probability="0.5" />
        <route id="Bnorth.4" edges="Bnorth-B Bnorth-B.1 B-C B-C.1 C-Csouth" probability="0.0136125" />
        <route id="Bnorth.5" edges="Bnorth-B Bnorth-B.1 B-C B-C.1 C-D C-D.1 D-Dsouth" probability="0.0121151" />
        <route id="Bnorth.6" edges="Bnorth-B Bnorth-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Esouth" probability="0.0107825" />
        <route id="Bnorth.7" edges="Bnorth-B Bnorth-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-east" probability="0.158618" />
        <route id="Bnorth.8" edges="Bnorth-B Bnorth-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Enorth" probability="0.00882201" />
        <route id="Bnorth.9" edges="Bnorth-B Bnorth-B.1 B-C B-C.1 C-D C-D.1 D-Dnorth" probability="0.00991237" />
        <route id="Bnorth.10" edges="Bnorth-B Bnorth-B.1 B-C B-C.1 C-Cnorth" probability="0.0111375" />
    </routeDistribution>
    <routeDistribution id="Bsouth">
        <route id="Bsouth.0" edges="Bsouth-B Bsouth-B.1 B-C B-C.1 C-Csouth" probability="0.0166375" />
        <route id="Bsouth.1" edges="Bsouth-B Bsouth-B.1 B-C B-C.1 C-D C-D.1 D-Dsouth" probability="0.0148074" />
        <route id="Bsouth.2" edges="Bsouth-B Bsouth-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Esouth" probability="0.0131786" />
        <route id="Bsouth.3" edges="Bsouth-B Bsouth-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-east" probability="0.193866" />
        <route id="Bsouth.4" edges="Bsouth-B Bsouth-B.1 B-C B-C.1 C-D C-D.1 D-E D-E.1 E-Enorth" probability="0.0107825" />
        <route id="Bsouth.5" edges="Bsouth-B Bsouth-B.1 B-C B-C.1 C-D C-D.1 D-Dnorth" probability="0.0121151" />
        <route id="Bsouth.6" edges="Bsouth-B Bsouth-B.1 B-C B-C.1 C-Cnorth" probability="0.0136125" />
        <route id="Bsouth.7" edges="Bsouth-B Bsouth-B.1 B-Bnorth" probability="0.5" />
        <route id="Bsouth.8" edges="Bsouth-B Bsouth-B.1 B-A B-A.1 A-Anorth" probability="0.0136125" />
        <route id="Bsouth.9" edges="Bsouth-B Bsouth-B.1 B-A B-A.1 A-west" probability="0.20025" />
        <route id="Bsouth.10" edges="Bsouth-B Bsouth-B.1 B-A B-A.1 A-Asouth" probability="0.0111375" />
    </routeDistribution>
    <routeDistribution id="Cnorth">
        <route id="Cnorth.0" edges="Cnorth-C Cnorth-C.1 C-B C-B.1 B-Bnorth" probability="0.0166375" />
        <route id="Cnorth.1" edges="Cnorth-C Cnorth-C.1 C-B C-B.1 B-A B-A.1 A-Anorth" probability="0.0148074" />
        <route id="Cnorth.2" edges="Cnorth-C Cnorth-C.1 C-B C-B.1 B-A B-A.1 A-west" probability="0.217828" />
        <route id="Cnorth.3" edges="Cnorth-C Cnorth-C.1 C-B C-B.1 B-A B-A.1 A-Asouth" probability="0.0121151" />
        <route id="Cnorth.4" edges="Cnorth-C Cnorth-C.1 C-B C-B.1 B-Bsouth" probability="0.0136125" />
        <route id="Cnorth.5" edges="Cnorth-C Cnorth-C.1 C-Csouth" probability="0.5" />
        <route id="Cnorth.6" edges="Cnorth-C Cnorth-C.1 C-D C-D.1 D-Dsouth" probability="0.0136125" />
        <route id="Cnorth.7" edges="Cnorth-C Cnorth-C.1 C-D C-D.1 D-E D-E.1 E-Esouth" probability="0.0121151" />
        <route id="Cnorth.8" edges="Cnorth-C Cnorth-C.1 C-D C-D.1 D-E D-E.1 E-east" probability="0.178223" />
        <route id="Cnorth.9" edges="Cnorth-C Cnorth-C.1 C-D C-D.1 D-E D-E.1 E-Enorth" probability="0.00991237" />
        <route id="Cnorth.10" edges="Cnorth-C Cnorth-C.1 C-D C-D.1 D-Dnorth" probability="0.0111375" />
    </routeDistribution>
    <routeDistribution id="Csouth">
        <route id="Csouth.0" edges="Csouth-C Csouth-C.1 C-D C-D.1 D-Dsouth" probability="0.0166375" />
        <route id="Csouth.1" edges="Csouth-C Csouth-C.1 C-D C-D.1 D-E D-E.1 E-Esouth" probability="0.0148074" />
        <route id="Csouth.2" edges="Csouth-C Csouth-C.1 C-D C-D.1 D-E D-E.1 E-east" probability="0.217828" />
        <route id="Csouth.3" edges="Csouth-C Csouth-C.1 C-D C-D.1 D-E D-E.1 E-Enorth" probability="0.0121151" />
        <route id="Csouth.4" edges="Csouth-C Csouth-C.1 C-D C-D.1 D-Dnorth" probability="0.0136125" />
        <route id="Csouth.5" edges="Csouth-C Csouth-C.1 C-Cnorth" probability="0.5" />
        <route id="Csouth.6" edges="Csouth-C Csouth-C.1 C-B C-B.1 B-Bnorth" probability="0.0136125" />
        <route id="Csouth.7" edges="Csouth-C Csouth-C.1 C-B C-B.1 B-A B-A.1 A-Anorth" probability="0.0121151" />
        <route id="Csouth.8" edges="Csouth-C Csouth-C.1 C-B C-B.1 B-A B-A.1 A-west" probability="0.178223" />
        <route id="Csouth.9" edges="Csouth-C Csouth-C.1 C-B C-B.1 B-A B-A.1 A-Asouth" probability="0.00991237" />
        <route id="Csouth.10" edges="Csouth-C Csouth-C.1 C-B C-B.1 B-Bsouth" probability="0.0111375" />
    </routeDistribution>
    <routeDistribution id="Dnorth">
        <route id="Dnorth.0" edges="Dnorth-D Dnorth-D.1 D-C D-C.1 C-Cnorth" probability="0.0166375" />
        <route id="Dnorth.1" edges="Dnorth-D Dnorth-D.1 D-C D-C.1 C-B C-B.1 B-Bnorth" probability="0.0148074" />
        <route id="Dnorth.2" edges="Dnorth-D Dnorth-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Anorth" probability="0.0131786" />
        <route id="Dnorth.3" edges="Dnorth-D Dnorth-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-west" probability="0.193866" />
        <route id="Dnorth.4" edges="Dnorth-D Dnorth-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Asouth" probability="0.0107825" />
        <route id="Dnorth.5" edges="Dnorth-D Dnorth-D.1 D-C D-C.1 C-B C-B.1 B-Bsouth" probability="0.0121151" />
        <route id="Dnorth.6" edges="Dnorth-D Dnorth-D.1 D-C D-C.1 C-Csouth" probability="0.0136125" />
        <route id="Dnorth.7" edges="Dnorth-D Dnorth-D.1 D-Dsouth" probability="0.5" />
        <route id="Dnorth.8" edges="Dnorth-D Dnorth-D.1 D-E D-E.1 E-Esouth" probability="0.0136125" />
        <route id="Dnorth.9" edges="Dnorth-D Dnorth-D.1 D-E D-E.1 E-east" probability="0.20025" />
        <route id="Dnorth.10" edges="Dnorth-D Dnorth-D.1 D-E D-E.1 E-Enorth" probability="0.0111375" />
    </routeDistribution>
    <routeDistribution id="Dsouth">
        <route id="Dsouth.0" edges="Dsouth-D Dsouth-D.1 D-E D-E.1 E-Esouth" probability="0.0166375" />
        <route id="Dsouth.1" edges="Dsouth-D Dsouth-D.1 D-E D-E.1 E-east" probability="0.24475" />
        <route id="Dsouth.2" edges="Dsouth-D Dsouth-D.1 D-E D-E.1 E-Enorth" probability="0.0136125" />
        <route id="Dsouth.3" edges="Dsouth-D Dsouth-D.1 D-Dnorth" probability="0.5" />
        <route id="Dsouth.4" edges="Dsouth-D Dsouth-D.1 D-C D-C.1 C-Cnorth" probability="0.0136125" />
        <route id="Dsouth.5" edges="Dsouth-D Dsouth-D.1 D-C D-C.1 C-B C-B.1 B-Bnorth" probability="0.0121151" />
        <route id="Dsouth.6" edges="Dsouth-D Dsouth-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Anorth" probability="0.0107825" />
        <route id="Dsouth.7" edges="Dsouth-D Dsouth-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-west" probability="0.158618" />
        <route id="Dsouth.8" edges="Dsouth-D Dsouth-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Asouth" probability="0.00882201" />
        <route id="Dsouth.9" edges="Dsouth-D Dsouth-D.1 D-C D-C.1 C-B C-B.1 B-Bsouth" probability="0.00991237" />
        <route id="Dsouth.10" edges="Dsouth-D Dsouth-D.1 D-C D-C.1 C-Csouth" probability="0.0111375" />
    </routeDistribution>
    <routeDistribution id="Enorth">
        <route id="Enorth.0" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-Dnorth" probability="0.0166375" />
        <route id="Enorth.1" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-C D-C.1 C-Cnorth" probability="0.0148074" />
        <route id="Enorth.2" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-Bnorth" probability="0.0131786" />
        <route id="Enorth.3" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Anorth" probability="0.0117289" />
        <route id="Enorth.4" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-west" probability="0.172541" />
        <route id="Enorth.5" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Asouth" probability="0.00959639" />
        <route id="Enorth.6" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-Bsouth" probability="0.0107825" />
        <route id="Enorth.7" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-C D-C.1 C-Csouth" probability="0.0121151" />
        <route id="Enorth.8" edges="Enorth-E Enorth-E.1 E-D E-D.1 D-Dsouth" probability="0.0136125" />
        <route id="Enorth.9" edges="Enorth-E Enorth-E.1 E-Esouth" probability="0.5" />
        <route id="Enorth.10" edges="Enorth-E Enorth-E.1 E-east" probability="0.225" />
    </routeDistribution>
    <routeDistribution id="Esouth">
        <route id="Esouth.0" edges="Esouth-E Esouth-E.1 E-east" probability="0.275" />
        <route id="Esouth.1" edges="Esouth-E Esouth-E.1 E-Enorth" probability="0.5" />
        <route id="Esouth.2" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-Dnorth" probability="0.0136125" />
        <route id="Esouth.3" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-C D-C.1 C-Cnorth" probability="0.0121151" />
        <route id="Esouth.4" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-Bnorth" probability="0.0107825" />
        <route id="Esouth.5" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Anorth" probability="0.00959639" />
        <route id="Esouth.6" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-west" probability="0.14117" />
        <route id="Esouth.7" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-A B-A.1 A-Asouth" probability="0.00785159" />
        <route id="Esouth.8" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-C D-C.1 C-B C-B.1 B-Bsouth" probability="0.00882201" />
        <route id="Esouth.9" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-C D-C.1 C-Csouth" probability="0.00991237" />
        <route id="Esouth.10" edges="Esouth-E Esouth-E.1 E-D E-D.1 D-Dsouth" probability="0.0111375" />
    </routeDistribution>
    <flow id="west@0" route="west" begin="0" end="900" period="exp(0.20000000)" departLane="best" departSpeed="max" />
    <flow id="east@0" route="east" begin="0" end="900" period="exp(0.13777778)" departLane="best" departSpeed="max" />
    <flow id="Anorth@0" route="Anorth" begin="0" end="900" period="exp(0.03777778)" departLane="best" departSpeed="max" />
    <flow id="Asouth@0" route="Asouth" begin="0" end="900" period="exp(0.03777778)" departLane="best" departSpeed="max" />
    <flow id="Bnorth@0" route="Bnorth" begin="0" end="900" period="exp(0.02888889)" departLane="best" departSpeed="max" />
    <flow id="Bsouth@0" route="Bsouth" begin="0" end="900" period="exp(0.02888889)" departLane="best" departSpeed="max" />
    <flow id="Cnorth@0" route="Cnorth" begin="0" end="900" period="exp(0.06000000)" departLane="best" departSpeed="max" />
    <flow id="Csouth@0" route="Csouth" begin="0" end="900" period="exp(0.06000000)" departLane="best" departSpeed="max" />
    <flow id="Dnorth@0" route="Dnorth" begin="0" end="900" period="exp(0.03111111)" departLane="best" departSpeed="max" />
    <flow id="Dsouth@0" route="Dsouth" begin="0" end="900" period="exp(0.03111111)" departLane="best" departSpeed="max" />
    <flow id="Enorth@0" route="Enorth" begin="0" end="900" period="exp(0.04222222)" departLane="best" departSpeed="max" />
    <flow id="Esouth@0" route="Esouth" begin="0" end="900" period="exp(0.04222222)" departLane="best" departSpeed="max" />
    <flow id="west@900" route="west" begin="900" end="1800" period="exp(0.27500000)" departLane="best" departSpeed="max" />
    <flow id="east@900" route="east" begin="900" end="1800" period="exp(0.18944444)" departLane="best" departSpeed="max" />
    <flow id="Anorth@900" route="Anorth" begin="900" end="1800" period="exp(0.05194444)" departLane="best" departSpeed="max" />
    <flow id="Asouth@900" route="Asouth" begin="900" end="1800" period="exp(0.05194444)" departLane="best" departSpeed="max" />
    <flow id="Bnorth@900" route="Bnorth" begin="900" end="1800" period="exp(0.03972222)" departLane="best" departSpeed="max" />
    <flow id="Bsouth@900" route="Bsouth" begin="900" end="1800" period="exp(0.03972222)" departLane="best" departSpeed="max" />
    <flow id="Cnorth@900" route="Cnorth" begin="900" end="1800" period="exp(0.08250000)" departLane="best" departSpeed="max" />
    <flow id="Csouth@900" route="Csouth" begin="900" end="1800" period="exp(0.08250000)" departLane="best" departSpeed="max" />
    <flow id="Dnorth@900" route="Dnorth" begin="900" end="1800" period="exp(0.04277778)" departLane="best" departSpeed="max" />
    <flow id="Dsouth@900" route="Dsouth" begin="900" end="1800" period="exp(0.04277778)" departLane="best" departSpeed="max" />
    <flow id="Enorth@900" route="Enorth" begin="900" end="1800" period="exp(0.05805556)" departLane="best" departSpeed="max" />
    <flow id="Esouth@900" route="Esouth" begin="900" end="1800" period="exp(0.05805556)" departLane="best" departSpeed="max" />
    <flow id="west@1800" route="west" begin="1800" end="2700" period="exp(0.28750000)" departLane="best" departSpeed="max" />
    <flow id="east@1800" route="east" begin="1800" end="2700" period="exp(0.19805556)" departLane="best" departSpeed="max" />
    <flow id="Anorth@1800" route="Anorth" begin="1800" end="2700" period="exp(0.05430556)" departLane="best" departSpeed="max" />
    <flow id="Asouth@1800" route="Asouth" begin="1800" end="2700" period="exp(0.05430556)" departLane="best" departSpeed="max" />
    <flow id="Bnorth@1800" route="Bnorth" begin="1800" end="2700" period="exp(0.04152778)" departLane="best" departSpeed="max" />
    <flow id="Bsouth@1800" route="Bsouth" begin="1800" end="2700" period="exp(0.04152778)" departLane="best" departSpeed="max" />
    <flow id="Cnorth@1800" route="Cnorth" begin="1800" end="2700" period="exp(0.08625000)" departLane="best" departSpeed="max" />
    <flow id="Csouth@1800" route="Csouth" begin="1800" end="2700" period="exp(0.08625000)" departLane="best" departSpeed="max" />
    <flow id="Dnorth@1800" route="Dnorth" begin="1800" end="2700" period="exp(0.04472222)" departLane="best" departSpeed="max" />
    <flow id="Dsouth@1800" route="Dsouth" begin="1800" end="2700" period="exp(0.04472222)" departLane="best" departSpeed="max" />
    <flow id="Enorth@1800" route="Enorth" begin="1800" end="2700" period="exp(0.06069444)" departLane="best" departSpeed="max" />
    <flow id="Esouth@1800" route="Esouth" begin="1800" end="2700" period="exp(0.06069444)" departLane="best" departSpeed="max" />
    <flow id="west@2700" route="west" begin="2700" end="3600" period="exp(0.21250000)" departLane="best" departSpeed="max" />
    <flow id="east@2700" route="east" begin="2700" end="3600" period="exp(0.14638889)" departLane="best" departSpeed="max" />
    <flow id="Anorth@2700" route="Anorth" begin="2700" end="3600" period="exp(0.04013889)" departLane="best" departSpeed="max" />
    <flow id="Asouth@2700" route="Asouth" begin="2700" end="3600" period="exp(0.04013889)" departLane="best" departSpeed="max" />
    <flow id="Bnorth@2700" route="Bnorth" begin="2700" end="3600" period="exp(0.03069444)" departLane="best" departSpeed="max" />
    <flow id="Bsouth@2700" route="Bsouth" begin="2700" end="3600" period="exp(0.03069444)" departLane="best" departSpeed="max" />
    <flow id="Cnorth@2700" route="Cnorth" begin="2700" end="3600" period="exp(0.06375000)" departLane="best" departSpeed="max" />
    <flow id="Csouth@2700" route="Csouth" begin="2700" end="3600" period="exp(0.06375000)" departLane="best" departSpeed="max" />
    <flow id="Dnorth@2700" route="Dnorth" begin="2700" end="3600" period="exp(0.03305556)" departLane="best" departSpeed="max" />
    <flow id="Dsouth@2700" route="Dsouth" begin="2700" end="3600" period="exp(0.03305556)" departLane="best" departSpeed="max" />
    <flow id="Enorth@2700" route="Enorth" begin="2700" end="3600" period="exp(0.04486111)" departLane="best" departSpeed="max" />
    <flow id="Esouth@2700" route="Esouth" begin="2700" end="3600" period="exp(0.04486111)" departLane="best" departSpeed="max" />
</routes>
