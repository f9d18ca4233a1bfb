<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="0.00,0.00,300.00,300.00" origBoundary="0.00,0.00,300.00,300.00" projParameter="!"/>

    <edge id=":A0_0" function="internal">
        <lane id=":A0_0_0" index="0" speed="6.51" length="9.03" shape="148.40,157.20 148.05,154.75 147.00,153.00 145.25,151.95 142.80,151.60"/>
    </edge>
    <edge id=":A0_1" function="internal">
        <lane id=":A0_1_0" index="0" speed="13.89" length="14.40" shape="148.40,157.20 148.40,142.80"/>
    </edge>
    <edge id=":A0_2" function="internal">
        <lane id=":A0_2_0" index="0" speed="8.00" length="4.07" shape="148.40,157.20 148.95,153.35 149.04,153.20"/>
    </edge>
    <edge id=":A0_12" function="internal">
        <lane id=":A0_12_0" index="0" speed="8.00" length="10.13" shape="149.04,153.20 150.60,150.60 153.35,148.95 157.20,148.40"/>
    </edge>
    <edge id=":A0_3" function="internal">
        <lane id=":A0_3_0" index="0" speed="6.51" length="9.03" shape="157.20,151.60 154.75,151.95 153.00,153.00 151.95,154.75 151.60,157.20"/>
    </edge>
    <edge id=":A0_4" function="internal">
        <lane id=":A0_4_0" index="0" speed="13.89" length="14.40" shape="157.20,151.60 142.80,151.60"/>
    </edge>
    <edge id=":A0_5" function="internal">
        <lane id=":A0_5_0" index="0" speed="8.00" length="4.07" shape="157.20,151.60 153.35,151.05 153.20,150.96"/>
    </edge>
    <edge id=":A0_13" function="internal">
        <lane id=":A0_13_0" index="0" speed="8.00" length="10.13" shape="153.20,150.96 150.60,149.40 148.95,146.65 148.40,142.80"/>
    </edge>
    <edge id=":A0_6" function="internal">
        <lane id=":A0_6_0" index="0" speed="6.51" length="9.03" shape="151.60,142.80 151.95,145.25 153.00,147.00 154.75,148.05 157.20,148.40"/>
    </edge>
    <edge id=":A0_7" function="internal">
        <lane id=":A0_7_0" index="0" speed="13.89" length="14.40" shape="151.60,142.80 151.60,157.20"/>
    </edge>
    <edge id=":A0_8" function="internal">
        <lane id=":A0_8_0" index="0" speed="8.00" length="4.07" shape="151.60,142.80 151.05,146.65 150.96,146.80"/>
    </edge>
    <edge id=":A0_14" function="internal">
        <lane id=":A0_14_0" index="0" speed="8.00" length="10.13" shape="150.96,146.80 149.40,149.40 146.65,151.05 142.80,151.60"/>
    </edge>
    <edge id=":A0_9" function="internal">
        <lane id=":A0_9_0" index="0" speed="6.51" length="9.03" shape="142.80,148.40 145.25,148.05 147.00,147.00 148.05,145.25 148.40,142.80"/>
    </edge>
    <edge id=":A0_10" function="internal">
        <lane id=":A0_10_0" index="0" speed="13.89" length="14.40" shape="142.80,148.40 157.20,148.40"/>
    </edge>
    <edge id=":A0_11" function="internal">
        <lane id=":A0_11_0" index="0" speed="8.00" length="4.07" shape="142.80,148.40 146.65,148.95 146.80,149.04"/>
    </edge>
    <edge id=":A0_15" function="internal">
        <lane id=":A0_15_0" index="0" speed="8.00" length="10.13" shape="146.80,149.04 149.40,150.60 151.05,153.35 151.60,157.20"/>
    </edge>

    <edge id="A0bottom0" from="A0" to="bottom0" priority="-1">
        <lane id="A0bottom0_0" index="0" speed="13.89" length="142.80" shape="148.40,142.80 148.40,0.00"/>
    </edge>
    <edge id="A0left0" from="A0" to="left0" priority="-1">
        <lane id="A0left0_0" index="0" speed="13.89" length="142.80" shape="142.80,151.60 0.00,151.60"/>
    </edge>
    <edge id="A0right0" from="A0" to="right0" priority="-1">
        <lane id="A0right0_0" index="0" speed="13.89" length="142.80" shape="157.20,148.40 300.00,148.40"/>
    </edge>
    <edge id="A0top0" from="A0" to="top0" priority="-1">
        <lane id="A0top0_0" index="0" speed="13.89" length="142.80" shape="151.60,157.20 151.60,300.00"/>
    </edge>
    <edge id="bottom0A0" from="bottom0" to="A0" priority="-1">
        <lane id="bottom0A0_0" index="0" speed="13.89" length="142.80" shape="151.60,0.00 151.60,142.80"/>
    </edge>
    <edge id="left0A0" from="left0" to="A0" priority="-1">
        <lane id="left0A0_0" index="0" speed="13.89" length="142.80" shape="0.00,148.40 142.80,148.40"/>
    </edge>
    <edge id="right0A0" from="right0" to="A0" priority="-1">
        <lane id="right0A0_0" index="0" speed="13.89" length="142.80" shape="300.00,151.60 157.20,151.60"/>
    </edge>
    <edge id="top0A0" from="top0" to="A0" priority="-1">
        <lane id="top0A0_0" index="0" speed="13.89" length="142.80" shape="148.40,300.00 148.40,157.20"/>
    </edge>

    <tlLogic id="A0" type="static" programID="0" offset="0">
        <phase duration="42" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="42" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>

    <junction id="A0" type="traffic_light" x="150.00" y="150.00" incLanes="top0A0_0 right0A0_0 bottom0A0_0 left0A0_0" intLanes=":A0_0_0 :A0_1_0 :A0_12_0 :A0_3_0 :A0_4_0 :A0_13_0 :A0_6_0 :A0_7_0 :A0_14_0 :A0_9_0 :A0_10_0 :A0_15_0" shape="146.80,157.20 153.20,157.20 153.64,154.98 154.20,154.20 154.98,153.64 155.98,153.31 157.20,153.20 157.20,146.80 154.98,146.36 154.20,145.80 153.64,145.02 153.31,144.02 153.20,142.80 146.80,142.80 146.36,145.02 145.80,145.80 145.02,146.36 144.02,146.69 142.80,146.80 142.80,153.20 145.02,153.64 145.80,154.20 146.36,154.98 146.69,155.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="bottom0" type="dead_end" x="150.00" y="0.00" incLanes="A0bottom0_0" intLanes="" shape="150.00,0.00 146.80,0.00 150.00,0.00" fringe="outer"/>
    <junction id="left0" type="dead_end" x="0.00" y="150.00" incLanes="A0left0_0" intLanes="" shape="0.00,150.00 0.00,153.20 0.00,150.00" fringe="outer"/>
    <junction id="right0" type="dead_end" x="300.00" y="150.00" incLanes="A0right0_0" intLanes="" shape="300.00,150.00 300.00,146.80 300.00,150.00" fringe="outer"/>
    <junction id="top0" type="dead_end" x="150.00" y="300.00" incLanes="A0top0_0" intLanes="" shape="150.00,300.00 153.20,300.00 150.00,300.00" fringe="outer"/>

    <junction id=":A0_12_0" type="internal" x="149.04" y="153.20" incLanes=":A0_2_0 bottom0A0_0" intLanes=":A0_4_0 :A0_5_0 :A0_6_0 :A0_7_0 :A0_10_0 :A0_11_0"/>
    <junction id=":A0_13_0" type="internal" x="153.20" y="150.96" incLanes=":A0_5_0 left0A0_0" intLanes=":A0_1_0 :A0_2_0 :A0_7_0 :A0_8_0 :A0_9_0 :A0_10_0"/>
    <junction id=":A0_14_0" type="internal" x="150.96" y="146.80" incLanes=":A0_8_0 top0A0_0" intLanes=":A0_0_0 :A0_1_0 :A0_4_0 :A0_5_0 :A0_10_0 :A0_11_0"/>
    <junction id=":A0_15_0" type="internal" x="146.80" y="149.04" incLanes=":A0_11_0 right0A0_0" intLanes=":A0_1_0 :A0_2_0 :A0_3_0 :A0_4_0 :A0_7_0 :A0_8_0"/>

    <connection from="bottom0A0" to="A0right0" fromLane="0" toLane="0" via=":A0_6_0" tl="A0" linkIndex="6" dir="r" state="O"/>
    <connection from="bottom0A0" to="A0top0" fromLane="0" toLane="0" via=":A0_7_0" tl="A0" linkIndex="7" dir="s" state="O"/>
    <connection from="bottom0A0" to="A0left0" fromLane="0" toLane="0" via=":A0_8_0" tl="A0" linkIndex="8" dir="l" state="o"/>
    <connection from="left0A0" to="A0bottom0" fromLane="0" toLane="0" via=":A0_9_0" tl="A0" linkIndex="9" dir="r" state="o"/>
    <connection from="left0A0" to="A0right0" fromLane="0" toLane="0" via=":A0_10_0" tl="A0" linkIndex="10" dir="s" state="o"/>
    <connection from="left0A0" to="A0top0" fromLane="0" toLane="0" via=":A0_11_0" tl="A0" linkIndex="11" dir="l" state="o"/>
    <connection from="right0A0" to="A0top0" fromLane="0" toLane="0" via=":A0_3_0" tl="A0" linkIndex="3" dir="r" state="o"/>
    <connection from="right0A0" to="A0left0" fromLane="0" toLane="0" via=":A0_4_0" tl="A0" linkIndex="4" dir="s" state="o"/>
    <connection from="right0A0" to="A0bottom0" fromLane="0" toLane="0" via=":A0_5_0" tl="A0" linkIndex="5" dir="l" state="o"/>
    <connection from="top0A0" to="A0left0" fromLane="0" toLane="0" via=":A0_0_0" tl="A0" linkIndex="0" dir="r" state="O"/>
    <connection from="top0A0" to="A0bottom0" fromLane="0" toLane="0" via=":A0_1_0" tl="A0" linkIndex="1" dir="s" state="O"/>
    <connection from="top0A0" to="A0right0" fromLane="0" toLane="0" via=":A0_2_0" tl="A0" linkIndex="2" dir="l" state="o"/>

    <connection from=":A0_0" to="A0left0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_1" to="A0bottom0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_2" to="A0right0" fromLane="0" toLane="0" via=":A0_12_0" dir="l" state="m"/>
    <connection from=":A0_12" to="A0right0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_3" to="A0top0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_4" to="A0left0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_5" to="A0bottom0" fromLane="0" toLane="0" via=":A0_13_0" dir="l" state="m"/>
    <connection from=":A0_13" to="A0bottom0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_6" to="A0right0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_7" to="A0top0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_8" to="A0left0" fromLane="0" toLane="0" via=":A0_14_0" dir="l" state="m"/>
    <connection from=":A0_14" to="A0left0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_9" to="A0bottom0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A0_10" to="A0right0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A0_11" to="A0top0" fromLane="0" toLane="0" via=":A0_15_0" dir="l" state="m"/>
    <connection from=":A0_15" to="A0top0" fromLane="0" toLane="0" dir="l" state="M"/>

</net>
