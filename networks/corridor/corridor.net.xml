<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="0.00,0.00,2070.00,400.00" origBoundary="0.00,0.00,2070.00,400.00" projParameter="!"/>

    <edge id=":A_0" function="internal">
        <lane id=":A_0_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="295.20,213.60 294.85,209.75 293.80,207.00 292.05,205.35 289.60,204.80"/>
    </edge>
    <edge id=":A_1" function="internal">
        <lane id=":A_1_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="295.20,213.60 295.70,205.83 296.80,198.12 297.90,191.35 298.40,186.40"/>
    </edge>
    <edge id=":A_2" function="internal">
        <lane id=":A_2_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="298.40,213.60 299.15,206.95 300.13,204.88"/>
    </edge>
    <edge id=":A_14" function="internal">
        <lane id=":A_14_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="300.13,204.88 301.40,202.20 305.15,199.35 310.40,198.40"/>
    </edge>
    <edge id=":A_3" function="internal">
        <lane id=":A_3_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="310.40,208.00 306.55,208.35 303.80,209.40 302.15,211.15 301.60,213.60"/>
    </edge>
    <edge id=":A_4" function="internal">
        <lane id=":A_4_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="310.40,208.00 304.12,207.50 299.80,206.40 295.59,205.30 289.60,204.80"/>
        <lane id=":A_4_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="310.40,204.80 304.12,204.30 299.80,203.20 295.59,202.10 289.60,201.60"/>
    </edge>
    <edge id=":A_6" function="internal">
        <lane id=":A_6_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="310.40,201.60 305.15,200.65 305.02,200.55"/>
    </edge>
    <edge id=":A_15" function="internal">
        <lane id=":A_15_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="305.02,200.55 301.40,197.80 299.15,193.05 298.40,186.40"/>
    </edge>
    <edge id=":A_7" function="internal">
        <lane id=":A_7_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="304.80,186.40 305.15,190.25 306.20,193.00 307.95,194.65 310.40,195.20"/>
    </edge>
    <edge id=":A_8" function="internal">
        <lane id=":A_8_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="304.80,186.40 304.30,194.17 303.20,201.88 302.10,208.65 301.60,213.60"/>
    </edge>
    <edge id=":A_9" function="internal">
        <lane id=":A_9_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="301.60,186.40 300.85,193.05 299.87,195.12"/>
    </edge>
    <edge id=":A_16" function="internal">
        <lane id=":A_16_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="299.87,195.12 298.60,197.80 294.85,200.65 289.60,201.60"/>
    </edge>
    <edge id=":A_10" function="internal">
        <lane id=":A_10_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="289.60,192.00 293.45,191.65 296.20,190.60 297.85,188.85 298.40,186.40"/>
    </edge>
    <edge id=":A_11" function="internal">
        <lane id=":A_11_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="289.60,192.00 295.88,192.50 300.20,193.60 304.41,194.70 310.40,195.20"/>
        <lane id=":A_11_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="289.60,195.20 295.88,195.70 300.20,196.80 304.41,197.90 310.40,198.40"/>
    </edge>
    <edge id=":A_13" function="internal">
        <lane id=":A_13_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="289.60,198.40 294.85,199.35 294.98,199.45"/>
    </edge>
    <edge id=":A_17" function="internal">
        <lane id=":A_17_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="294.98,199.45 298.60,202.20 300.85,206.95 301.60,213.60"/>
    </edge>
    <edge id=":A-B.1_0" function="internal">
        <lane id=":A-B.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="599.00,195.20 601.00,192.00"/>
        <lane id=":A-B.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="599.00,198.40 601.00,195.20"/>
        <lane id=":A-B.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="599.00,198.40 601.00,198.40"/>
    </edge>
    <edge id=":Anorth-A.1_0" function="internal">
        <lane id=":Anorth-A.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="298.40,251.00 295.20,249.00"/>
        <lane id=":Anorth-A.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="298.40,251.00 298.40,249.00"/>
    </edge>
    <edge id=":Asouth-A.1_0" function="internal">
        <lane id=":Asouth-A.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="301.60,149.00 304.80,151.00"/>
        <lane id=":Asouth-A.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="301.60,149.00 301.60,151.00"/>
    </edge>
    <edge id=":B_0" function="internal">
        <lane id=":B_0_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="675.20,213.60 674.85,209.75 673.80,207.00 672.05,205.35 669.60,204.80"/>
    </edge>
    <edge id=":B_1" function="internal">
        <lane id=":B_1_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="675.20,213.60 675.70,205.83 676.80,198.12 677.90,191.35 678.40,186.40"/>
    </edge>
    <edge id=":B_2" function="internal">
        <lane id=":B_2_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="678.40,213.60 679.15,206.95 680.13,204.88"/>
    </edge>
    <edge id=":B_14" function="internal">
        <lane id=":B_14_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="680.13,204.88 681.40,202.20 685.15,199.35 690.40,198.40"/>
    </edge>
    <edge id=":B_3" function="internal">
        <lane id=":B_3_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="690.40,208.00 686.55,208.35 683.80,209.40 682.15,211.15 681.60,213.60"/>
    </edge>
    <edge id=":B_4" function="internal">
        <lane id=":B_4_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="690.40,208.00 684.12,207.50 679.80,206.40 675.59,205.30 669.60,204.80"/>
        <lane id=":B_4_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="690.40,204.80 684.12,204.30 679.80,203.20 675.59,202.10 669.60,201.60"/>
    </edge>
    <edge id=":B_6" function="internal">
        <lane id=":B_6_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="690.40,201.60 685.15,200.65 685.02,200.55"/>
    </edge>
    <edge id=":B_15" function="internal">
        <lane id=":B_15_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="685.02,200.55 681.40,197.80 679.15,193.05 678.40,186.40"/>
    </edge>
    <edge id=":B_7" function="internal">
        <lane id=":B_7_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="684.80,186.40 685.15,190.25 686.20,193.00 687.95,194.65 690.40,195.20"/>
    </edge>
    <edge id=":B_8" function="internal">
        <lane id=":B_8_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="684.80,186.40 684.30,194.17 683.20,201.88 682.10,208.65 681.60,213.60"/>
    </edge>
    <edge id=":B_9" function="internal">
        <lane id=":B_9_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="681.60,186.40 680.85,193.05 679.87,195.12"/>
    </edge>
    <edge id=":B_16" function="internal">
        <lane id=":B_16_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="679.87,195.12 678.60,197.80 674.85,200.65 669.60,201.60"/>
    </edge>
    <edge id=":B_10" function="internal">
        <lane id=":B_10_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="669.60,192.00 673.45,191.65 676.20,190.60 677.85,188.85 678.40,186.40"/>
    </edge>
    <edge id=":B_11" function="internal">
        <lane id=":B_11_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="669.60,192.00 675.88,192.50 680.20,193.60 684.41,194.70 690.40,195.20"/>
        <lane id=":B_11_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="669.60,195.20 675.88,195.70 680.20,196.80 684.41,197.90 690.40,198.40"/>
    </edge>
    <edge id=":B_13" function="internal">
        <lane id=":B_13_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="669.60,198.40 674.85,199.35 674.98,199.45"/>
    </edge>
    <edge id=":B_17" function="internal">
        <lane id=":B_17_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="674.98,199.45 678.60,202.20 680.85,206.95 681.60,213.60"/>
    </edge>
    <edge id=":B-A.1_0" function="internal">
        <lane id=":B-A.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="381.00,204.80 379.00,208.00"/>
        <lane id=":B-A.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="381.00,201.60 379.00,204.80"/>
        <lane id=":B-A.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="381.00,201.60 379.00,201.60"/>
    </edge>
    <edge id=":B-C.1_0" function="internal">
        <lane id=":B-C.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="899.00,195.20 901.00,192.00"/>
        <lane id=":B-C.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="899.00,198.40 901.00,195.20"/>
        <lane id=":B-C.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="899.00,198.40 901.00,198.40"/>
    </edge>
    <edge id=":Bnorth-B.1_0" function="internal">
        <lane id=":Bnorth-B.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="678.40,251.00 675.20,249.00"/>
        <lane id=":Bnorth-B.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="678.40,251.00 678.40,249.00"/>
    </edge>
    <edge id=":Bsouth-B.1_0" function="internal">
        <lane id=":Bsouth-B.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="681.60,149.00 684.80,151.00"/>
        <lane id=":Bsouth-B.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="681.60,149.00 681.60,151.00"/>
    </edge>
    <edge id=":C_0" function="internal">
        <lane id=":C_0_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="975.20,213.60 974.85,209.75 973.80,207.00 972.05,205.35 969.60,204.80"/>
    </edge>
    <edge id=":C_1" function="internal">
        <lane id=":C_1_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="975.20,213.60 975.70,205.83 976.80,198.12 977.90,191.35 978.40,186.40"/>
    </edge>
    <edge id=":C_2" function="internal">
        <lane id=":C_2_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="978.40,213.60 979.15,206.95 980.13,204.88"/>
    </edge>
    <edge id=":C_14" function="internal">
        <lane id=":C_14_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="980.13,204.88 981.40,202.20 985.15,199.35 990.40,198.40"/>
    </edge>
    <edge id=":C_3" function="internal">
        <lane id=":C_3_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="990.40,208.00 986.55,208.35 983.80,209.40 982.15,211.15 981.60,213.60"/>
    </edge>
    <edge id=":C_4" function="internal">
        <lane id=":C_4_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="990.40,208.00 984.12,207.50 979.80,206.40 975.59,205.30 969.60,204.80"/>
        <lane id=":C_4_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="990.40,204.80 984.12,204.30 979.80,203.20 975.59,202.10 969.60,201.60"/>
    </edge>
    <edge id=":C_6" function="internal">
        <lane id=":C_6_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="990.40,201.60 985.15,200.65 985.02,200.55"/>
    </edge>
    <edge id=":C_15" function="internal">
        <lane id=":C_15_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="985.02,200.55 981.40,197.80 979.15,193.05 978.40,186.40"/>
    </edge>
    <edge id=":C_7" function="internal">
        <lane id=":C_7_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="984.80,186.40 985.15,190.25 986.20,193.00 987.95,194.65 990.40,195.20"/>
    </edge>
    <edge id=":C_8" function="internal">
        <lane id=":C_8_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="984.80,186.40 984.30,194.17 983.20,201.88 982.10,208.65 981.60,213.60"/>
    </edge>
    <edge id=":C_9" function="internal">
        <lane id=":C_9_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="981.60,186.40 980.85,193.05 979.87,195.12"/>
    </edge>
    <edge id=":C_16" function="internal">
        <lane id=":C_16_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="979.87,195.12 978.60,197.80 974.85,200.65 969.60,201.60"/>
    </edge>
    <edge id=":C_10" function="internal">
        <lane id=":C_10_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="969.60,192.00 973.45,191.65 976.20,190.60 977.85,188.85 978.40,186.40"/>
    </edge>
    <edge id=":C_11" function="internal">
        <lane id=":C_11_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="969.60,192.00 975.88,192.50 980.20,193.60 984.41,194.70 990.40,195.20"/>
        <lane id=":C_11_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="969.60,195.20 975.88,195.70 980.20,196.80 984.41,197.90 990.40,198.40"/>
    </edge>
    <edge id=":C_13" function="internal">
        <lane id=":C_13_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="969.60,198.40 974.85,199.35 974.98,199.45"/>
    </edge>
    <edge id=":C_17" function="internal">
        <lane id=":C_17_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="974.98,199.45 978.60,202.20 980.85,206.95 981.60,213.60"/>
    </edge>
    <edge id=":C-B.1_0" function="internal">
        <lane id=":C-B.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="761.00,204.80 759.00,208.00"/>
        <lane id=":C-B.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="761.00,201.60 759.00,204.80"/>
        <lane id=":C-B.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="761.00,201.60 759.00,201.60"/>
    </edge>
    <edge id=":C-D.1_0" function="internal">
        <lane id=":C-D.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="1349.00,195.20 1351.00,192.00"/>
        <lane id=":C-D.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="1349.00,198.40 1351.00,195.20"/>
        <lane id=":C-D.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="1349.00,198.40 1351.00,198.40"/>
    </edge>
    <edge id=":Cnorth-C.1_0" function="internal">
        <lane id=":Cnorth-C.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="978.40,251.00 975.20,249.00"/>
        <lane id=":Cnorth-C.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="978.40,251.00 978.40,249.00"/>
    </edge>
    <edge id=":Csouth-C.1_0" function="internal">
        <lane id=":Csouth-C.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="981.60,149.00 984.80,151.00"/>
        <lane id=":Csouth-C.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="981.60,149.00 981.60,151.00"/>
    </edge>
    <edge id=":D_0" function="internal">
        <lane id=":D_0_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1425.20,213.60 1424.85,209.75 1423.80,207.00 1422.05,205.35 1419.60,204.80"/>
    </edge>
    <edge id=":D_1" function="internal">
        <lane id=":D_1_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="1425.20,213.60 1425.70,205.83 1426.80,198.12 1427.90,191.35 1428.40,186.40"/>
    </edge>
    <edge id=":D_2" function="internal">
        <lane id=":D_2_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="1428.40,213.60 1429.15,206.95 1430.13,204.88"/>
    </edge>
    <edge id=":D_14" function="internal">
        <lane id=":D_14_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="1430.13,204.88 1431.40,202.20 1435.15,199.35 1440.40,198.40"/>
    </edge>
    <edge id=":D_3" function="internal">
        <lane id=":D_3_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1440.40,208.00 1436.55,208.35 1433.80,209.40 1432.15,211.15 1431.60,213.60"/>
    </edge>
    <edge id=":D_4" function="internal">
        <lane id=":D_4_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="1440.40,208.00 1434.12,207.50 1429.80,206.40 1425.59,205.30 1419.60,204.80"/>
        <lane id=":D_4_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="1440.40,204.80 1434.12,204.30 1429.80,203.20 1425.59,202.10 1419.60,201.60"/>
    </edge>
    <edge id=":D_6" function="internal">
        <lane id=":D_6_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="1440.40,201.60 1435.15,200.65 1435.02,200.55"/>
    </edge>
    <edge id=":D_15" function="internal">
        <lane id=":D_15_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="1435.02,200.55 1431.40,197.80 1429.15,193.05 1428.40,186.40"/>
    </edge>
    <edge id=":D_7" function="internal">
        <lane id=":D_7_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1434.80,186.40 1435.15,190.25 1436.20,193.00 1437.95,194.65 1440.40,195.20"/>
    </edge>
    <edge id=":D_8" function="internal">
        <lane id=":D_8_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="1434.80,186.40 1434.30,194.17 1433.20,201.88 1432.10,208.65 1431.60,213.60"/>
    </edge>
    <edge id=":D_9" function="internal">
        <lane id=":D_9_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="1431.60,186.40 1430.85,193.05 1429.87,195.12"/>
    </edge>
    <edge id=":D_16" function="internal">
        <lane id=":D_16_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="1429.87,195.12 1428.60,197.80 1424.85,200.65 1419.60,201.60"/>
    </edge>
    <edge id=":D_10" function="internal">
        <lane id=":D_10_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1419.60,192.00 1423.45,191.65 1426.20,190.60 1427.85,188.85 1428.40,186.40"/>
    </edge>
    <edge id=":D_11" function="internal">
        <lane id=":D_11_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="1419.60,192.00 1425.88,192.50 1430.20,193.60 1434.41,194.70 1440.40,195.20"/>
        <lane id=":D_11_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="1419.60,195.20 1425.88,195.70 1430.20,196.80 1434.41,197.90 1440.40,198.40"/>
    </edge>
    <edge id=":D_13" function="internal">
        <lane id=":D_13_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="1419.60,198.40 1424.85,199.35 1424.98,199.45"/>
    </edge>
    <edge id=":D_17" function="internal">
        <lane id=":D_17_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="1424.98,199.45 1428.60,202.20 1430.85,206.95 1431.60,213.60"/>
    </edge>
    <edge id=":D-C.1_0" function="internal">
        <lane id=":D-C.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="1061.00,204.80 1059.00,208.00"/>
        <lane id=":D-C.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="1061.00,201.60 1059.00,204.80"/>
        <lane id=":D-C.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="1061.00,201.60 1059.00,201.60"/>
    </edge>
    <edge id=":D-E.1_0" function="internal">
        <lane id=":D-E.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="1689.00,195.20 1691.00,192.00"/>
        <lane id=":D-E.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="1689.00,198.40 1691.00,195.20"/>
        <lane id=":D-E.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="1689.00,198.40 1691.00,198.40"/>
    </edge>
    <edge id=":Dnorth-D.1_0" function="internal">
        <lane id=":Dnorth-D.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="1428.40,251.00 1425.20,249.00"/>
        <lane id=":Dnorth-D.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="1428.40,251.00 1428.40,249.00"/>
    </edge>
    <edge id=":Dsouth-D.1_0" function="internal">
        <lane id=":Dsouth-D.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="1431.60,149.00 1434.80,151.00"/>
        <lane id=":Dsouth-D.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="1431.60,149.00 1431.60,151.00"/>
    </edge>
    <edge id=":E_0" function="internal">
        <lane id=":E_0_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1765.20,213.60 1764.85,209.75 1763.80,207.00 1762.05,205.35 1759.60,204.80"/>
    </edge>
    <edge id=":E_1" function="internal">
        <lane id=":E_1_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="1765.20,213.60 1765.70,205.83 1766.80,198.12 1767.90,191.35 1768.40,186.40"/>
    </edge>
    <edge id=":E_2" function="internal">
        <lane id=":E_2_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="1768.40,213.60 1769.15,206.95 1770.13,204.88"/>
    </edge>
    <edge id=":E_14" function="internal">
        <lane id=":E_14_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="1770.13,204.88 1771.40,202.20 1775.15,199.35 1780.40,198.40"/>
    </edge>
    <edge id=":E_3" function="internal">
        <lane id=":E_3_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1780.40,208.00 1776.55,208.35 1773.80,209.40 1772.15,211.15 1771.60,213.60"/>
    </edge>
    <edge id=":E_4" function="internal">
        <lane id=":E_4_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="1780.40,208.00 1774.12,207.50 1769.80,206.40 1765.59,205.30 1759.60,204.80"/>
        <lane id=":E_4_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="1780.40,204.80 1774.12,204.30 1769.80,203.20 1765.59,202.10 1759.60,201.60"/>
    </edge>
    <edge id=":E_6" function="internal">
        <lane id=":E_6_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="1780.40,201.60 1775.15,200.65 1775.02,200.55"/>
    </edge>
    <edge id=":E_15" function="internal">
        <lane id=":E_15_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="1775.02,200.55 1771.40,197.80 1769.15,193.05 1768.40,186.40"/>
    </edge>
    <edge id=":E_7" function="internal">
        <lane id=":E_7_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1774.80,186.40 1775.15,190.25 1776.20,193.00 1777.95,194.65 1780.40,195.20"/>
    </edge>
    <edge id=":E_8" function="internal">
        <lane id=":E_8_0" index="0" disallow="pedestrian" speed="11.11" length="27.41" shape="1774.80,186.40 1774.30,194.17 1773.20,201.88 1772.10,208.65 1771.60,213.60"/>
    </edge>
    <edge id=":E_9" function="internal">
        <lane id=":E_9_0" index="0" disallow="pedestrian" speed="9.84" length="8.98" shape="1771.60,186.40 1770.85,193.05 1769.87,195.12"/>
    </edge>
    <edge id=":E_16" function="internal">
        <lane id=":E_16_0" index="0" disallow="pedestrian" speed="9.84" length="13.01" shape="1769.87,195.12 1768.60,197.80 1764.85,200.65 1759.60,201.60"/>
    </edge>
    <edge id=":E_10" function="internal">
        <lane id=":E_10_0" index="0" disallow="pedestrian" speed="7.33" length="11.73" shape="1759.60,192.00 1763.45,191.65 1766.20,190.60 1767.85,188.85 1768.40,186.40"/>
    </edge>
    <edge id=":E_11" function="internal">
        <lane id=":E_11_0" index="0" disallow="pedestrian" speed="13.89" length="21.12" shape="1759.60,192.00 1765.88,192.50 1770.20,193.60 1774.41,194.70 1780.40,195.20"/>
        <lane id=":E_11_1" index="1" disallow="pedestrian" speed="13.89" length="21.12" shape="1759.60,195.20 1765.88,195.70 1770.20,196.80 1774.41,197.90 1780.40,198.40"/>
    </edge>
    <edge id=":E_13" function="internal">
        <lane id=":E_13_0" index="0" disallow="pedestrian" speed="9.84" length="5.50" shape="1759.60,198.40 1764.85,199.35 1764.98,199.45"/>
    </edge>
    <edge id=":E_17" function="internal">
        <lane id=":E_17_0" index="0" disallow="pedestrian" speed="9.84" length="16.49" shape="1764.98,199.45 1768.60,202.20 1770.85,206.95 1771.60,213.60"/>
    </edge>
    <edge id=":E-D.1_0" function="internal">
        <lane id=":E-D.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="1511.00,204.80 1509.00,208.00"/>
        <lane id=":E-D.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="1511.00,201.60 1509.00,204.80"/>
        <lane id=":E-D.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="1511.00,201.60 1509.00,201.60"/>
    </edge>
    <edge id=":Enorth-E.1_0" function="internal">
        <lane id=":Enorth-E.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="1768.40,251.00 1765.20,249.00"/>
        <lane id=":Enorth-E.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="1768.40,251.00 1768.40,249.00"/>
    </edge>
    <edge id=":Esouth-E.1_0" function="internal">
        <lane id=":Esouth-E.1_0_0" index="0" disallow="pedestrian" speed="11.11" length="2.89" shape="1771.60,149.00 1774.80,151.00"/>
        <lane id=":Esouth-E.1_0_1" index="1" disallow="pedestrian" speed="11.11" length="2.89" shape="1771.60,149.00 1771.60,151.00"/>
    </edge>
    <edge id=":east-E.1_0" function="internal">
        <lane id=":east-E.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="1851.00,204.80 1849.00,208.00"/>
        <lane id=":east-E.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="1851.00,201.60 1849.00,204.80"/>
        <lane id=":east-E.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="1851.00,201.60 1849.00,201.60"/>
    </edge>
    <edge id=":west-A.1_0" function="internal">
        <lane id=":west-A.1_0_0" index="0" disallow="pedestrian" speed="13.89" length="3.18" shape="219.00,195.20 221.00,192.00"/>
        <lane id=":west-A.1_0_1" index="1" disallow="pedestrian" speed="13.89" length="3.18" shape="219.00,198.40 221.00,195.20"/>
        <lane id=":west-A.1_0_2" index="2" disallow="pedestrian" speed="13.89" length="3.18" shape="219.00,198.40 221.00,198.40"/>
    </edge>

    <edge id="A-Anorth" from="A" to="Anorth" priority="1">
        <lane id="A-Anorth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="301.60,213.60 301.60,400.00"/>
    </edge>
    <edge id="A-Asouth" from="A" to="Asouth" priority="1">
        <lane id="A-Asouth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="298.40,186.40 298.40,0.00"/>
    </edge>
    <edge id="A-B" from="A" to="A-B.1" priority="2">
        <lane id="A-B_0" index="0" disallow="pedestrian" speed="13.89" length="288.60" shape="310.40,195.20 599.00,195.20"/>
        <lane id="A-B_1" index="1" disallow="pedestrian" speed="13.89" length="288.60" shape="310.40,198.40 599.00,198.40"/>
    </edge>
    <edge id="A-B.1" from="A-B.1" to="B" priority="2" length="60.00">
        <lane id="A-B.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="601.00,192.00 669.60,192.00"/>
        <lane id="A-B.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="601.00,195.20 669.60,195.20"/>
        <lane id="A-B.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="601.00,198.40 669.60,198.40"/>
    </edge>
    <edge id="A-west" from="A" to="west" priority="2">
        <lane id="A-west_0" index="0" disallow="pedestrian" speed="13.89" length="289.60" shape="289.60,204.80 0.00,204.80"/>
        <lane id="A-west_1" index="1" disallow="pedestrian" speed="13.89" length="289.60" shape="289.60,201.60 0.00,201.60"/>
    </edge>
    <edge id="Anorth-A" from="Anorth" to="Anorth-A.1" priority="1">
        <lane id="Anorth-A_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="298.40,400.00 298.40,251.00"/>
    </edge>
    <edge id="Anorth-A.1" from="Anorth-A.1" to="A" priority="1" length="30.00">
        <lane id="Anorth-A.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="295.20,249.00 295.20,213.60"/>
        <lane id="Anorth-A.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="298.40,249.00 298.40,213.60"/>
    </edge>
    <edge id="Asouth-A" from="Asouth" to="Asouth-A.1" priority="1">
        <lane id="Asouth-A_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="301.60,0.00 301.60,149.00"/>
    </edge>
    <edge id="Asouth-A.1" from="Asouth-A.1" to="A" priority="1" length="30.00">
        <lane id="Asouth-A.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="304.80,151.00 304.80,186.40"/>
        <lane id="Asouth-A.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="301.60,151.00 301.60,186.40"/>
    </edge>
    <edge id="B-A" from="B" to="B-A.1" priority="2">
        <lane id="B-A_0" index="0" disallow="pedestrian" speed="13.89" length="288.60" shape="669.60,204.80 381.00,204.80"/>
        <lane id="B-A_1" index="1" disallow="pedestrian" speed="13.89" length="288.60" shape="669.60,201.60 381.00,201.60"/>
    </edge>
    <edge id="B-A.1" from="B-A.1" to="A" priority="2" length="60.00">
        <lane id="B-A.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="379.00,208.00 310.40,208.00"/>
        <lane id="B-A.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="379.00,204.80 310.40,204.80"/>
        <lane id="B-A.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="379.00,201.60 310.40,201.60"/>
    </edge>
    <edge id="B-Bnorth" from="B" to="Bnorth" priority="1">
        <lane id="B-Bnorth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="681.60,213.60 681.60,400.00"/>
    </edge>
    <edge id="B-Bsouth" from="B" to="Bsouth" priority="1">
        <lane id="B-Bsouth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="678.40,186.40 678.40,0.00"/>
    </edge>
    <edge id="B-C" from="B" to="B-C.1" priority="2">
        <lane id="B-C_0" index="0" disallow="pedestrian" speed="13.89" length="208.60" shape="690.40,195.20 899.00,195.20"/>
        <lane id="B-C_1" index="1" disallow="pedestrian" speed="13.89" length="208.60" shape="690.40,198.40 899.00,198.40"/>
    </edge>
    <edge id="B-C.1" from="B-C.1" to="C" priority="2" length="60.00">
        <lane id="B-C.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="901.00,192.00 969.60,192.00"/>
        <lane id="B-C.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="901.00,195.20 969.60,195.20"/>
        <lane id="B-C.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="901.00,198.40 969.60,198.40"/>
    </edge>
    <edge id="Bnorth-B" from="Bnorth" to="Bnorth-B.1" priority="1">
        <lane id="Bnorth-B_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="678.40,400.00 678.40,251.00"/>
    </edge>
    <edge id="Bnorth-B.1" from="Bnorth-B.1" to="B" priority="1" length="30.00">
        <lane id="Bnorth-B.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="675.20,249.00 675.20,213.60"/>
        <lane id="Bnorth-B.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="678.40,249.00 678.40,213.60"/>
    </edge>
    <edge id="Bsouth-B" from="Bsouth" to="Bsouth-B.1" priority="1">
        <lane id="Bsouth-B_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="681.60,0.00 681.60,149.00"/>
    </edge>
    <edge id="Bsouth-B.1" from="Bsouth-B.1" to="B" priority="1" length="30.00">
        <lane id="Bsouth-B.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="684.80,151.00 684.80,186.40"/>
        <lane id="Bsouth-B.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="681.60,151.00 681.60,186.40"/>
    </edge>
    <edge id="C-B" from="C" to="C-B.1" priority="2">
        <lane id="C-B_0" index="0" disallow="pedestrian" speed="13.89" length="208.60" shape="969.60,204.80 761.00,204.80"/>
        <lane id="C-B_1" index="1" disallow="pedestrian" speed="13.89" length="208.60" shape="969.60,201.60 761.00,201.60"/>
    </edge>
    <edge id="C-B.1" from="C-B.1" to="B" priority="2" length="60.00">
        <lane id="C-B.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="759.00,208.00 690.40,208.00"/>
        <lane id="C-B.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="759.00,204.80 690.40,204.80"/>
        <lane id="C-B.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="759.00,201.60 690.40,201.60"/>
    </edge>
    <edge id="C-Cnorth" from="C" to="Cnorth" priority="1">
        <lane id="C-Cnorth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="981.60,213.60 981.60,400.00"/>
    </edge>
    <edge id="C-Csouth" from="C" to="Csouth" priority="1">
        <lane id="C-Csouth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="978.40,186.40 978.40,0.00"/>
    </edge>
    <edge id="C-D" from="C" to="C-D.1" priority="2">
        <lane id="C-D_0" index="0" disallow="pedestrian" speed="13.89" length="358.60" shape="990.40,195.20 1349.00,195.20"/>
        <lane id="C-D_1" index="1" disallow="pedestrian" speed="13.89" length="358.60" shape="990.40,198.40 1349.00,198.40"/>
    </edge>
    <edge id="C-D.1" from="C-D.1" to="D" priority="2" length="60.00">
        <lane id="C-D.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="1351.00,192.00 1419.60,192.00"/>
        <lane id="C-D.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="1351.00,195.20 1419.60,195.20"/>
        <lane id="C-D.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="1351.00,198.40 1419.60,198.40"/>
    </edge>
    <edge id="Cnorth-C" from="Cnorth" to="Cnorth-C.1" priority="1">
        <lane id="Cnorth-C_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="978.40,400.00 978.40,251.00"/>
    </edge>
    <edge id="Cnorth-C.1" from="Cnorth-C.1" to="C" priority="1" length="30.00">
        <lane id="Cnorth-C.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="975.20,249.00 975.20,213.60"/>
        <lane id="Cnorth-C.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="978.40,249.00 978.40,213.60"/>
    </edge>
    <edge id="Csouth-C" from="Csouth" to="Csouth-C.1" priority="1">
        <lane id="Csouth-C_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="981.60,0.00 981.60,149.00"/>
    </edge>
    <edge id="Csouth-C.1" from="Csouth-C.1" to="C" priority="1" length="30.00">
        <lane id="Csouth-C.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="984.80,151.00 984.80,186.40"/>
        <lane id="Csouth-C.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="981.60,151.00 981.60,186.40"/>
    </edge>
    <edge id="D-C" from="D" to="D-C.1" priority="2">
        <lane id="D-C_0" index="0" disallow="pedestrian" speed="13.89" length="358.60" shape="1419.60,204.80 1061.00,204.80"/>
        <lane id="D-C_1" index="1" disallow="pedestrian" speed="13.89" length="358.60" shape="1419.60,201.60 1061.00,201.60"/>
    </edge>
    <edge id="D-C.1" from="D-C.1" to="C" priority="2" length="60.00">
        <lane id="D-C.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="1059.00,208.00 990.40,208.00"/>
        <lane id="D-C.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="1059.00,204.80 990.40,204.80"/>
        <lane id="D-C.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="1059.00,201.60 990.40,201.60"/>
    </edge>
    <edge id="D-Dnorth" from="D" to="Dnorth" priority="1">
        <lane id="D-Dnorth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="1431.60,213.60 1431.60,400.00"/>
    </edge>
    <edge id="D-Dsouth" from="D" to="Dsouth" priority="1">
        <lane id="D-Dsouth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="1428.40,186.40 1428.40,0.00"/>
    </edge>
    <edge id="D-E" from="D" to="D-E.1" priority="2">
        <lane id="D-E_0" index="0" disallow="pedestrian" speed="13.89" length="248.60" shape="1440.40,195.20 1689.00,195.20"/>
        <lane id="D-E_1" index="1" disallow="pedestrian" speed="13.89" length="248.60" shape="1440.40,198.40 1689.00,198.40"/>
    </edge>
    <edge id="D-E.1" from="D-E.1" to="E" priority="2" length="60.00">
        <lane id="D-E.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="1691.00,192.00 1759.60,192.00"/>
        <lane id="D-E.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="1691.00,195.20 1759.60,195.20"/>
        <lane id="D-E.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="1691.00,198.40 1759.60,198.40"/>
    </edge>
    <edge id="Dnorth-D" from="Dnorth" to="Dnorth-D.1" priority="1">
        <lane id="Dnorth-D_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="1428.40,400.00 1428.40,251.00"/>
    </edge>
    <edge id="Dnorth-D.1" from="Dnorth-D.1" to="D" priority="1" length="30.00">
        <lane id="Dnorth-D.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="1425.20,249.00 1425.20,213.60"/>
        <lane id="Dnorth-D.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="1428.40,249.00 1428.40,213.60"/>
    </edge>
    <edge id="Dsouth-D" from="Dsouth" to="Dsouth-D.1" priority="1">
        <lane id="Dsouth-D_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="1431.60,0.00 1431.60,149.00"/>
    </edge>
    <edge id="Dsouth-D.1" from="Dsouth-D.1" to="D" priority="1" length="30.00">
        <lane id="Dsouth-D.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="1434.80,151.00 1434.80,186.40"/>
        <lane id="Dsouth-D.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="1431.60,151.00 1431.60,186.40"/>
    </edge>
    <edge id="E-D" from="E" to="E-D.1" priority="2">
        <lane id="E-D_0" index="0" disallow="pedestrian" speed="13.89" length="248.60" shape="1759.60,204.80 1511.00,204.80"/>
        <lane id="E-D_1" index="1" disallow="pedestrian" speed="13.89" length="248.60" shape="1759.60,201.60 1511.00,201.60"/>
    </edge>
    <edge id="E-D.1" from="E-D.1" to="D" priority="2" length="60.00">
        <lane id="E-D.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="1509.00,208.00 1440.40,208.00"/>
        <lane id="E-D.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="1509.00,204.80 1440.40,204.80"/>
        <lane id="E-D.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="1509.00,201.60 1440.40,201.60"/>
    </edge>
    <edge id="E-Enorth" from="E" to="Enorth" priority="1">
        <lane id="E-Enorth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="1771.60,213.60 1771.60,400.00"/>
    </edge>
    <edge id="E-Esouth" from="E" to="Esouth" priority="1">
        <lane id="E-Esouth_0" index="0" disallow="pedestrian" speed="11.11" length="186.40" shape="1768.40,186.40 1768.40,0.00"/>
    </edge>
    <edge id="E-east" from="E" to="east" priority="2">
        <lane id="E-east_0" index="0" disallow="pedestrian" speed="13.89" length="289.60" shape="1780.40,195.20 2070.00,195.20"/>
        <lane id="E-east_1" index="1" disallow="pedestrian" speed="13.89" length="289.60" shape="1780.40,198.40 2070.00,198.40"/>
    </edge>
    <edge id="Enorth-E" from="Enorth" to="Enorth-E.1" priority="1">
        <lane id="Enorth-E_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="1768.40,400.00 1768.40,251.00"/>
    </edge>
    <edge id="Enorth-E.1" from="Enorth-E.1" to="E" priority="1" length="30.00">
        <lane id="Enorth-E.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="1765.20,249.00 1765.20,213.60"/>
        <lane id="Enorth-E.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="1768.40,249.00 1768.40,213.60"/>
    </edge>
    <edge id="Esouth-E" from="Esouth" to="Esouth-E.1" priority="1">
        <lane id="Esouth-E_0" index="0" disallow="pedestrian" speed="11.11" length="149.00" shape="1771.60,0.00 1771.60,149.00"/>
    </edge>
    <edge id="Esouth-E.1" from="Esouth-E.1" to="E" priority="1" length="30.00">
        <lane id="Esouth-E.1_0" index="0" disallow="pedestrian" speed="11.11" length="30.00" shape="1774.80,151.00 1774.80,186.40"/>
        <lane id="Esouth-E.1_1" index="1" disallow="pedestrian" speed="11.11" length="30.00" shape="1771.60,151.00 1771.60,186.40"/>
    </edge>
    <edge id="east-E" from="east" to="east-E.1" priority="2">
        <lane id="east-E_0" index="0" disallow="pedestrian" speed="13.89" length="219.00" shape="2070.00,204.80 1851.00,204.80"/>
        <lane id="east-E_1" index="1" disallow="pedestrian" speed="13.89" length="219.00" shape="2070.00,201.60 1851.00,201.60"/>
    </edge>
    <edge id="east-E.1" from="east-E.1" to="E" priority="2" length="60.00">
        <lane id="east-E.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="1849.00,208.00 1780.40,208.00"/>
        <lane id="east-E.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="1849.00,204.80 1780.40,204.80"/>
        <lane id="east-E.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="1849.00,201.60 1780.40,201.60"/>
    </edge>
    <edge id="west-A" from="west" to="west-A.1" priority="2">
        <lane id="west-A_0" index="0" disallow="pedestrian" speed="13.89" length="219.00" shape="0.00,195.20 219.00,195.20"/>
        <lane id="west-A_1" index="1" disallow="pedestrian" speed="13.89" length="219.00" shape="0.00,198.40 219.00,198.40"/>
    </edge>
    <edge id="west-A.1" from="west-A.1" to="A" priority="2" length="60.00">
        <lane id="west-A.1_0" index="0" disallow="pedestrian" speed="13.89" length="60.00" shape="221.00,192.00 289.60,192.00"/>
        <lane id="west-A.1_1" index="1" disallow="pedestrian" speed="13.89" length="60.00" shape="221.00,195.20 289.60,195.20"/>
        <lane id="west-A.1_2" index="2" disallow="pedestrian" speed="13.89" length="60.00" shape="221.00,198.40 289.60,198.40"/>
    </edge>

    <tlLogic id="A" type="static" programID="0" offset="0">
        <phase duration="33" state="GGGgGGGgrrrrrr"/>
        <phase duration="3"  state="yyygyyygrrrrrr"/>
        <phase duration="2"  state="rrrgrrrgrrrrrr"/>
        <phase duration="6"  state="rrrGrrrGrrrrrr"/>
        <phase duration="3"  state="rrryrrryrrrrrr"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
        <phase duration="16" state="rrrrrrrrGGgGGg"/>
        <phase duration="3"  state="rrrrrrrryyyyyy"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="B" type="static" programID="0" offset="35">
        <phase duration="35" state="GGGgGGGgrrrrrr"/>
        <phase duration="3"  state="yyygyyygrrrrrr"/>
        <phase duration="2"  state="rrrgrrrgrrrrrr"/>
        <phase duration="6"  state="rrrGrrrGrrrrrr"/>
        <phase duration="3"  state="rrryrrryrrrrrr"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
        <phase duration="14" state="rrrrrrrrGGgGGg"/>
        <phase duration="3"  state="rrrrrrrryyyyyy"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="C" type="static" programID="0" offset="68">
        <phase duration="28" state="GGGgGGGgrrrrrr"/>
        <phase duration="3"  state="yyygyyygrrrrrr"/>
        <phase duration="2"  state="rrrgrrrgrrrrrr"/>
        <phase duration="6"  state="rrrGrrrGrrrrrr"/>
        <phase duration="3"  state="rrryrrryrrrrrr"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
        <phase duration="21" state="rrrrrrrrGGgGGg"/>
        <phase duration="3"  state="rrrrrrrryyyyyy"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="D" type="static" programID="0" offset="34">
        <phase duration="35" state="GGGgGGGgrrrrrr"/>
        <phase duration="3"  state="yyygyyygrrrrrr"/>
        <phase duration="2"  state="rrrgrrrgrrrrrr"/>
        <phase duration="6"  state="rrrGrrrGrrrrrr"/>
        <phase duration="3"  state="rrryrrryrrrrrr"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
        <phase duration="14" state="rrrrrrrrGGgGGg"/>
        <phase duration="3"  state="rrrrrrrryyyyyy"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
    </tlLogic>
    <tlLogic id="E" type="static" programID="0" offset="68">
        <phase duration="32" state="GGGgGGGgrrrrrr"/>
        <phase duration="3"  state="yyygyyygrrrrrr"/>
        <phase duration="2"  state="rrrgrrrgrrrrrr"/>
        <phase duration="6"  state="rrrGrrrGrrrrrr"/>
        <phase duration="3"  state="rrryrrryrrrrrr"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
        <phase duration="17" state="rrrrrrrrGGgGGg"/>
        <phase duration="3"  state="rrrrrrrryyyyyy"/>
        <phase duration="2"  state="rrrrrrrrrrrrrr"/>
    </tlLogic>

    <junction id="A" type="traffic_light" x="300.00" y="200.00" incLanes="Anorth-A.1_0 Anorth-A.1_1 B-A.1_0 B-A.1_1 B-A.1_2 Asouth-A.1_0 Asouth-A.1_1 west-A.1_0 west-A.1_1 west-A.1_2" intLanes=":A_0_0 :A_1_0 :A_14_0 :A_3_0 :A_4_0 :A_4_1 :A_15_0 :A_7_0 :A_8_0 :A_16_0 :A_10_0 :A_11_0 :A_11_1 :A_17_0" shape="293.60,213.60 303.20,213.60 304.00,211.38 305.00,210.60 306.40,210.04 308.20,209.71 310.40,209.60 310.40,193.60 308.18,192.80 307.40,191.80 306.84,190.40 306.51,188.60 306.40,186.40 296.80,186.40 296.00,188.62 295.00,189.40 293.60,189.96 291.80,190.29 289.60,190.40 289.60,206.40 291.82,207.20 292.60,208.20 293.16,209.60 293.49,211.40">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00000000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000000" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="A-B.1" type="priority" x="600.00" y="200.00" incLanes="A-B_0 A-B_1" intLanes=":A-B.1_0_0 :A-B.1_0_1 :A-B.1_0_2" shape="601.00,200.00 601.00,190.40 599.00,193.60 599.00,200.00" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="Anorth" type="dead_end" x="300.00" y="400.00" incLanes="A-Anorth_0" intLanes="" shape="300.00,400.00 303.20,400.00 300.00,400.00"/>
    <junction id="Anorth-A.1" type="priority" x="300.00" y="250.00" incLanes="Anorth-A_0" intLanes=":Anorth-A.1_0_0 :Anorth-A.1_0_1" shape="296.80,251.00 300.00,251.00 300.00,249.00 293.60,249.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="Asouth" type="dead_end" x="300.00" y="0.00" incLanes="A-Asouth_0" intLanes="" shape="300.00,0.00 296.80,0.00 300.00,0.00"/>
    <junction id="Asouth-A.1" type="priority" x="300.00" y="150.00" incLanes="Asouth-A_0" intLanes=":Asouth-A.1_0_0 :Asouth-A.1_0_1" shape="300.00,151.00 306.40,151.00 303.20,149.00 300.00,149.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B" type="traffic_light" x="680.00" y="200.00" incLanes="Bnorth-B.1_0 Bnorth-B.1_1 C-B.1_0 C-B.1_1 C-B.1_2 Bsouth-B.1_0 Bsouth-B.1_1 A-B.1_0 A-B.1_1 A-B.1_2" intLanes=":B_0_0 :B_1_0 :B_14_0 :B_3_0 :B_4_0 :B_4_1 :B_15_0 :B_7_0 :B_8_0 :B_16_0 :B_10_0 :B_11_0 :B_11_1 :B_17_0" shape="673.60,213.60 683.20,213.60 684.00,211.38 685.00,210.60 686.40,210.04 688.20,209.71 690.40,209.60 690.40,193.60 688.18,192.80 687.40,191.80 686.84,190.40 686.51,188.60 686.40,186.40 676.80,186.40 676.00,188.62 675.00,189.40 673.60,189.96 671.80,190.29 669.60,190.40 669.60,206.40 671.82,207.20 672.60,208.20 673.16,209.60 673.49,211.40">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00000000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000000" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="B-A.1" type="priority" x="380.00" y="200.00" incLanes="B-A_0 B-A_1" intLanes=":B-A.1_0_0 :B-A.1_0_1 :B-A.1_0_2" shape="381.00,206.40 381.00,200.00 379.00,200.00 379.00,209.60" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="B-C.1" type="priority" x="900.00" y="200.00" incLanes="B-C_0 B-C_1" intLanes=":B-C.1_0_0 :B-C.1_0_1 :B-C.1_0_2" shape="901.00,200.00 901.00,190.40 899.00,193.60 899.00,200.00" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="Bnorth" type="dead_end" x="680.00" y="400.00" incLanes="B-Bnorth_0" intLanes="" shape="680.00,400.00 683.20,400.00 680.00,400.00"/>
    <junction id="Bnorth-B.1" type="priority" x="680.00" y="250.00" incLanes="Bnorth-B_0" intLanes=":Bnorth-B.1_0_0 :Bnorth-B.1_0_1" shape="676.80,251.00 680.00,251.00 680.00,249.00 673.60,249.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="Bsouth" type="dead_end" x="680.00" y="0.00" incLanes="B-Bsouth_0" intLanes="" shape="680.00,0.00 676.80,0.00 680.00,0.00"/>
    <junction id="Bsouth-B.1" type="priority" x="680.00" y="150.00" incLanes="Bsouth-B_0" intLanes=":Bsouth-B.1_0_0 :Bsouth-B.1_0_1" shape="680.00,151.00 686.40,151.00 683.20,149.00 680.00,149.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="C" type="traffic_light" x="980.00" y="200.00" incLanes="Cnorth-C.1_0 Cnorth-C.1_1 D-C.1_0 D-C.1_1 D-C.1_2 Csouth-C.1_0 Csouth-C.1_1 B-C.1_0 B-C.1_1 B-C.1_2" intLanes=":C_0_0 :C_1_0 :C_14_0 :C_3_0 :C_4_0 :C_4_1 :C_15_0 :C_7_0 :C_8_0 :C_16_0 :C_10_0 :C_11_0 :C_11_1 :C_17_0" shape="973.60,213.60 983.20,213.60 984.00,211.38 985.00,210.60 986.40,210.04 988.20,209.71 990.40,209.60 990.40,193.60 988.18,192.80 987.40,191.80 986.84,190.40 986.51,188.60 986.40,186.40 976.80,186.40 976.00,188.62 975.00,189.40 973.60,189.96 971.80,190.29 969.60,190.40 969.60,206.40 971.82,207.20 972.60,208.20 973.16,209.60 973.49,211.40">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00000000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000000" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="C-B.1" type="priority" x="760.00" y="200.00" incLanes="C-B_0 C-B_1" intLanes=":C-B.1_0_0 :C-B.1_0_1 :C-B.1_0_2" shape="761.00,206.40 761.00,200.00 759.00,200.00 759.00,209.60" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="C-D.1" type="priority" x="1350.00" y="200.00" incLanes="C-D_0 C-D_1" intLanes=":C-D.1_0_0 :C-D.1_0_1 :C-D.1_0_2" shape="1351.00,200.00 1351.00,190.40 1349.00,193.60 1349.00,200.00" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="Cnorth" type="dead_end" x="980.00" y="400.00" incLanes="C-Cnorth_0" intLanes="" shape="980.00,400.00 983.20,400.00 980.00,400.00"/>
    <junction id="Cnorth-C.1" type="priority" x="980.00" y="250.00" incLanes="Cnorth-C_0" intLanes=":Cnorth-C.1_0_0 :Cnorth-C.1_0_1" shape="976.80,251.00 980.00,251.00 980.00,249.00 973.60,249.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="Csouth" type="dead_end" x="980.00" y="0.00" incLanes="C-Csouth_0" intLanes="" shape="980.00,0.00 976.80,0.00 980.00,0.00"/>
    <junction id="Csouth-C.1" type="priority" x="980.00" y="150.00" incLanes="Csouth-C_0" intLanes=":Csouth-C.1_0_0 :Csouth-C.1_0_1" shape="980.00,151.00 986.40,151.00 983.20,149.00 980.00,149.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="D" type="traffic_light" x="1430.00" y="200.00" incLanes="Dnorth-D.1_0 Dnorth-D.1_1 E-D.1_0 E-D.1_1 E-D.1_2 Dsouth-D.1_0 Dsouth-D.1_1 C-D.1_0 C-D.1_1 C-D.1_2" intLanes=":D_0_0 :D_1_0 :D_14_0 :D_3_0 :D_4_0 :D_4_1 :D_15_0 :D_7_0 :D_8_0 :D_16_0 :D_10_0 :D_11_0 :D_11_1 :D_17_0" shape="1423.60,213.60 1433.20,213.60 1434.00,211.38 1435.00,210.60 1436.40,210.04 1438.20,209.71 1440.40,209.60 1440.40,193.60 1438.18,192.80 1437.40,191.80 1436.84,190.40 1436.51,188.60 1436.40,186.40 1426.80,186.40 1426.00,188.62 1425.00,189.40 1423.60,189.96 1421.80,190.29 1419.60,190.40 1419.60,206.40 1421.82,207.20 1422.60,208.20 1423.16,209.60 1423.49,211.40">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00000000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000000" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="D-C.1" type="priority" x="1060.00" y="200.00" incLanes="D-C_0 D-C_1" intLanes=":D-C.1_0_0 :D-C.1_0_1 :D-C.1_0_2" shape="1061.00,206.40 1061.00,200.00 1059.00,200.00 1059.00,209.60" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="D-E.1" type="priority" x="1690.00" y="200.00" incLanes="D-E_0 D-E_1" intLanes=":D-E.1_0_0 :D-E.1_0_1 :D-E.1_0_2" shape="1691.00,200.00 1691.00,190.40 1689.00,193.60 1689.00,200.00" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="Dnorth" type="dead_end" x="1430.00" y="400.00" incLanes="D-Dnorth_0" intLanes="" shape="1430.00,400.00 1433.20,400.00 1430.00,400.00"/>
    <junction id="Dnorth-D.1" type="priority" x="1430.00" y="250.00" incLanes="Dnorth-D_0" intLanes=":Dnorth-D.1_0_0 :Dnorth-D.1_0_1" shape="1426.80,251.00 1430.00,251.00 1430.00,249.00 1423.60,249.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="Dsouth" type="dead_end" x="1430.00" y="0.00" incLanes="D-Dsouth_0" intLanes="" shape="1430.00,0.00 1426.80,0.00 1430.00,0.00"/>
    <junction id="Dsouth-D.1" type="priority" x="1430.00" y="150.00" incLanes="Dsouth-D_0" intLanes=":Dsouth-D.1_0_0 :Dsouth-D.1_0_1" shape="1430.00,151.00 1436.40,151.00 1433.20,149.00 1430.00,149.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="E" type="traffic_light" x="1770.00" y="200.00" incLanes="Enorth-E.1_0 Enorth-E.1_1 east-E.1_0 east-E.1_1 east-E.1_2 Esouth-E.1_0 Esouth-E.1_1 D-E.1_0 D-E.1_1 D-E.1_2" intLanes=":E_0_0 :E_1_0 :E_14_0 :E_3_0 :E_4_0 :E_4_1 :E_15_0 :E_7_0 :E_8_0 :E_16_0 :E_10_0 :E_11_0 :E_11_1 :E_17_0" shape="1763.60,213.60 1773.20,213.60 1774.00,211.38 1775.00,210.60 1776.40,210.04 1778.20,209.71 1780.40,209.60 1780.40,193.60 1778.18,192.80 1777.40,191.80 1776.84,190.40 1776.51,188.60 1776.40,186.40 1766.80,186.40 1766.00,188.62 1765.00,189.40 1763.60,189.96 1761.80,190.29 1759.60,190.40 1759.60,206.40 1761.82,207.20 1762.60,208.20 1763.16,209.60 1763.49,211.40">
        <request index="0"  response="00000000110000" foes="00000000110000" cont="0"/>
        <request index="1"  response="11110001110000" foes="11111001110000" cont="0"/>
        <request index="2"  response="11100101110000" foes="11100101110000" cont="1"/>
        <request index="3"  response="00000000000000" foes="10000100000000" cont="0"/>
        <request index="4"  response="00000000000100" foes="10001100000111" cont="0"/>
        <request index="5"  response="00001000000100" foes="10001100000111" cont="0"/>
        <request index="6"  response="01111000000100" foes="01111100000110" cont="1"/>
        <request index="7"  response="01100000000000" foes="01100000000000" cont="0"/>
        <request index="8"  response="11100001111000" foes="11100001111100" cont="0"/>
        <request index="9"  response="11100001110010" foes="11100001110010" cont="1"/>
        <request index="10" response="00000000000000" foes="00000001000010" cont="0"/>
        <request index="11" response="00001000000000" foes="00001111000110" cont="0"/>
        <request index="12" response="00001000000100" foes="00001111000110" cont="0"/>
        <request index="13" response="00001000111100" foes="00001100111110" cont="1"/>
    </junction>
    <junction id="E-D.1" type="priority" x="1510.00" y="200.00" incLanes="E-D_0 E-D_1" intLanes=":E-D.1_0_0 :E-D.1_0_1 :E-D.1_0_2" shape="1511.00,206.40 1511.00,200.00 1509.00,200.00 1509.00,209.60" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="Enorth" type="dead_end" x="1770.00" y="400.00" incLanes="E-Enorth_0" intLanes="" shape="1770.00,400.00 1773.20,400.00 1770.00,400.00"/>
    <junction id="Enorth-E.1" type="priority" x="1770.00" y="250.00" incLanes="Enorth-E_0" intLanes=":Enorth-E.1_0_0 :Enorth-E.1_0_1" shape="1766.80,251.00 1770.00,251.00 1770.00,249.00 1763.60,249.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="Esouth" type="dead_end" x="1770.00" y="0.00" incLanes="E-Esouth_0" intLanes="" shape="1770.00,0.00 1766.80,0.00 1770.00,0.00"/>
    <junction id="Esouth-E.1" type="priority" x="1770.00" y="150.00" incLanes="Esouth-E_0" intLanes=":Esouth-E.1_0_0 :Esouth-E.1_0_1" shape="1770.00,151.00 1776.40,151.00 1773.20,149.00 1770.00,149.00" radius="1.00">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="east" type="dead_end" x="2070.00" y="200.00" incLanes="E-east_0 E-east_1" intLanes="" shape="2070.00,200.00 2070.00,193.60 2070.00,200.00"/>
    <junction id="east-E.1" type="priority" x="1850.00" y="200.00" incLanes="east-E_0 east-E_1" intLanes=":east-E.1_0_0 :east-E.1_0_1 :east-E.1_0_2" shape="1851.00,206.40 1851.00,200.00 1849.00,200.00 1849.00,209.60" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>
    <junction id="west" type="dead_end" x="0.00" y="200.00" incLanes="A-west_0 A-west_1" intLanes="" shape="0.00,200.00 0.00,206.40 0.00,200.00"/>
    <junction id="west-A.1" type="priority" x="220.00" y="200.00" incLanes="west-A_0 west-A_1" intLanes=":west-A.1_0_0 :west-A.1_0_1 :west-A.1_0_2" shape="221.00,200.00 221.00,190.40 219.00,193.60 219.00,200.00" radius="1.00">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="000" cont="0"/>
    </junction>

    <junction id=":A_14_0" type="internal" x="300.13" y="204.88" incLanes=":A_2_0 Asouth-A.1_0" intLanes=":A_4_0 :A_4_1 :A_6_0 :A_7_0 :A_8_0 :A_11_0 :A_11_1 :A_13_0"/>
    <junction id=":A_15_0" type="internal" x="305.02" y="200.55" incLanes=":A_6_0 west-A.1_0 west-A.1_1" intLanes=":A_1_0 :A_2_0 :A_8_0 :A_9_0 :A_10_0 :A_11_0 :A_11_1"/>
    <junction id=":A_16_0" type="internal" x="299.87" y="195.12" incLanes=":A_9_0 Anorth-A.1_0" intLanes=":A_0_0 :A_1_0 :A_4_0 :A_4_1 :A_6_0 :A_11_0 :A_11_1 :A_13_0"/>
    <junction id=":A_17_0" type="internal" x="294.98" y="199.45" incLanes=":A_13_0 B-A.1_0 B-A.1_1" intLanes=":A_1_0 :A_2_0 :A_3_0 :A_4_0 :A_4_1 :A_8_0 :A_9_0"/>
    <junction id=":B_14_0" type="internal" x="680.13" y="204.88" incLanes=":B_2_0 Bsouth-B.1_0" intLanes=":B_4_0 :B_4_1 :B_6_0 :B_7_0 :B_8_0 :B_11_0 :B_11_1 :B_13_0"/>
    <junction id=":B_15_0" type="internal" x="685.02" y="200.55" incLanes=":B_6_0 A-B.1_0 A-B.1_1" intLanes=":B_1_0 :B_2_0 :B_8_0 :B_9_0 :B_10_0 :B_11_0 :B_11_1"/>
    <junction id=":B_16_0" type="internal" x="679.87" y="195.12" incLanes=":B_9_0 Bnorth-B.1_0" intLanes=":B_0_0 :B_1_0 :B_4_0 :B_4_1 :B_6_0 :B_11_0 :B_11_1 :B_13_0"/>
    <junction id=":B_17_0" type="internal" x="674.98" y="199.45" incLanes=":B_13_0 C-B.1_0 C-B.1_1" intLanes=":B_1_0 :B_2_0 :B_3_0 :B_4_0 :B_4_1 :B_8_0 :B_9_0"/>
    <junction id=":C_14_0" type="internal" x="980.13" y="204.88" incLanes=":C_2_0 Csouth-C.1_0" intLanes=":C_4_0 :C_4_1 :C_6_0 :C_7_0 :C_8_0 :C_11_0 :C_11_1 :C_13_0"/>
    <junction id=":C_15_0" type="internal" x="985.02" y="200.55" incLanes=":C_6_0 B-C.1_0 B-C.1_1" intLanes=":C_1_0 :C_2_0 :C_8_0 :C_9_0 :C_10_0 :C_11_0 :C_11_1"/>
    <junction id=":C_16_0" type="internal" x="979.87" y="195.12" incLanes=":C_9_0 Cnorth-C.1_0" intLanes=":C_0_0 :C_1_0 :C_4_0 :C_4_1 :C_6_0 :C_11_0 :C_11_1 :C_13_0"/>
    <junction id=":C_17_0" type="internal" x="974.98" y="199.45" incLanes=":C_13_0 D-C.1_0 D-C.1_1" intLanes=":C_1_0 :C_2_0 :C_3_0 :C_4_0 :C_4_1 :C_8_0 :C_9_0"/>
    <junction id=":D_14_0" type="internal" x="1430.13" y="204.88" incLanes=":D_2_0 Dsouth-D.1_0" intLanes=":D_4_0 :D_4_1 :D_6_0 :D_7_0 :D_8_0 :D_11_0 :D_11_1 :D_13_0"/>
    <junction id=":D_15_0" type="internal" x="1435.02" y="200.55" incLanes=":D_6_0 C-D.1_0 C-D.1_1" intLanes=":D_1_0 :D_2_0 :D_8_0 :D_9_0 :D_10_0 :D_11_0 :D_11_1"/>
    <junction id=":D_16_0" type="internal" x="1429.87" y="195.12" incLanes=":D_9_0 Dnorth-D.1_0" intLanes=":D_0_0 :D_1_0 :D_4_0 :D_4_1 :D_6_0 :D_11_0 :D_11_1 :D_13_0"/>
    <junction id=":D_17_0" type="internal" x="1424.98" y="199.45" incLanes=":D_13_0 E-D.1_0 E-D.1_1" intLanes=":D_1_0 :D_2_0 :D_3_0 :D_4_0 :D_4_1 :D_8_0 :D_9_0"/>
    <junction id=":E_14_0" type="internal" x="1770.13" y="204.88" incLanes=":E_2_0 Esouth-E.1_0" intLanes=":E_4_0 :E_4_1 :E_6_0 :E_7_0 :E_8_0 :E_11_0 :E_11_1 :E_13_0"/>
    <junction id=":E_15_0" type="internal" x="1775.02" y="200.55" incLanes=":E_6_0 D-E.1_0 D-E.1_1" intLanes=":E_1_0 :E_2_0 :E_8_0 :E_9_0 :E_10_0 :E_11_0 :E_11_1"/>
    <junction id=":E_16_0" type="internal" x="1769.87" y="195.12" incLanes=":E_9_0 Enorth-E.1_0" intLanes=":E_0_0 :E_1_0 :E_4_0 :E_4_1 :E_6_0 :E_11_0 :E_11_1 :E_13_0"/>
    <junction id=":E_17_0" type="internal" x="1764.98" y="199.45" incLanes=":E_13_0 east-E.1_0 east-E.1_1" intLanes=":E_1_0 :E_2_0 :E_3_0 :E_4_0 :E_4_1 :E_8_0 :E_9_0"/>

    <connection from="A-B" to="A-B.1" fromLane="0" toLane="0" via=":A-B.1_0_0" dir="s" state="M"/>
    <connection from="A-B" to="A-B.1" fromLane="1" toLane="1" via=":A-B.1_0_1" dir="s" state="M"/>
    <connection from="A-B" to="A-B.1" fromLane="1" toLane="2" via=":A-B.1_0_2" dir="s" state="M"/>
    <connection from="A-B.1" to="B-Bsouth" fromLane="0" toLane="0" via=":B_10_0" tl="B" linkIndex="0" dir="r" state="O"/>
    <connection from="A-B.1" to="B-C" fromLane="0" toLane="0" via=":B_11_0" tl="B" linkIndex="1" dir="s" state="O"/>
    <connection from="A-B.1" to="B-C" fromLane="1" toLane="1" via=":B_11_1" tl="B" linkIndex="2" dir="s" state="O"/>
    <connection from="A-B.1" to="B-Bnorth" fromLane="2" toLane="0" via=":B_13_0" tl="B" linkIndex="3" dir="l" state="o"/>
    <connection from="Anorth-A" to="Anorth-A.1" fromLane="0" toLane="0" via=":Anorth-A.1_0_0" dir="s" state="M"/>
    <connection from="Anorth-A" to="Anorth-A.1" fromLane="0" toLane="1" via=":Anorth-A.1_0_1" dir="s" state="M"/>
    <connection from="Anorth-A.1" to="A-west" fromLane="0" toLane="0" via=":A_0_0" tl="A" linkIndex="8" dir="r" state="o"/>
    <connection from="Anorth-A.1" to="A-Asouth" fromLane="0" toLane="0" via=":A_1_0" tl="A" linkIndex="9" dir="s" state="o"/>
    <connection from="Anorth-A.1" to="A-B" fromLane="1" toLane="1" via=":A_2_0" tl="A" linkIndex="10" dir="l" state="o"/>
    <connection from="Asouth-A" to="Asouth-A.1" fromLane="0" toLane="0" via=":Asouth-A.1_0_0" dir="s" state="M"/>
    <connection from="Asouth-A" to="Asouth-A.1" fromLane="0" toLane="1" via=":Asouth-A.1_0_1" dir="s" state="M"/>
    <connection from="Asouth-A.1" to="A-B" fromLane="0" toLane="0" via=":A_7_0" tl="A" linkIndex="11" dir="r" state="o"/>
    <connection from="Asouth-A.1" to="A-Anorth" fromLane="0" toLane="0" via=":A_8_0" tl="A" linkIndex="12" dir="s" state="o"/>
    <connection from="Asouth-A.1" to="A-west" fromLane="1" toLane="1" via=":A_9_0" tl="A" linkIndex="13" dir="l" state="o"/>
    <connection from="B-A" to="B-A.1" fromLane="0" toLane="0" via=":B-A.1_0_0" dir="s" state="M"/>
    <connection from="B-A" to="B-A.1" fromLane="1" toLane="1" via=":B-A.1_0_1" dir="s" state="M"/>
    <connection from="B-A" to="B-A.1" fromLane="1" toLane="2" via=":B-A.1_0_2" dir="s" state="M"/>
    <connection from="B-A.1" to="A-Anorth" fromLane="0" toLane="0" via=":A_3_0" tl="A" linkIndex="4" dir="r" state="O"/>
    <connection from="B-A.1" to="A-west" fromLane="0" toLane="0" via=":A_4_0" tl="A" linkIndex="5" dir="s" state="O"/>
    <connection from="B-A.1" to="A-west" fromLane="1" toLane="1" via=":A_4_1" tl="A" linkIndex="6" dir="s" state="O"/>
    <connection from="B-A.1" to="A-Asouth" fromLane="2" toLane="0" via=":A_6_0" tl="A" linkIndex="7" dir="l" state="o"/>
    <connection from="B-C" to="B-C.1" fromLane="0" toLane="0" via=":B-C.1_0_0" dir="s" state="M"/>
    <connection from="B-C" to="B-C.1" fromLane="1" toLane="1" via=":B-C.1_0_1" dir="s" state="M"/>
    <connection from="B-C" to="B-C.1" fromLane="1" toLane="2" via=":B-C.1_0_2" dir="s" state="M"/>
    <connection from="B-C.1" to="C-Csouth" fromLane="0" toLane="0" via=":C_10_0" tl="C" linkIndex="0" dir="r" state="O"/>
    <connection from="B-C.1" to="C-D" fromLane="0" toLane="0" via=":C_11_0" tl="C" linkIndex="1" dir="s" state="O"/>
    <connection from="B-C.1" to="C-D" fromLane="1" toLane="1" via=":C_11_1" tl="C" linkIndex="2" dir="s" state="O"/>
    <connection from="B-C.1" to="C-Cnorth" fromLane="2" toLane="0" via=":C_13_0" tl="C" linkIndex="3" dir="l" state="o"/>
    <connection from="Bnorth-B" to="Bnorth-B.1" fromLane="0" toLane="0" via=":Bnorth-B.1_0_0" dir="s" state="M"/>
    <connection from="Bnorth-B" to="Bnorth-B.1" fromLane="0" toLane="1" via=":Bnorth-B.1_0_1" dir="s" state="M"/>
    <connection from="Bnorth-B.1" to="B-A" fromLane="0" toLane="0" via=":B_0_0" tl="B" linkIndex="8" dir="r" state="o"/>
    <connection from="Bnorth-B.1" to="B-Bsouth" fromLane="0" toLane="0" via=":B_1_0" tl="B" linkIndex="9" dir="s" state="o"/>
    <connection from="Bnorth-B.1" to="B-C" fromLane="1" toLane="1" via=":B_2_0" tl="B" linkIndex="10" dir="l" state="o"/>
    <connection from="Bsouth-B" to="Bsouth-B.1" fromLane="0" toLane="0" via=":Bsouth-B.1_0_0" dir="s" state="M"/>
    <connection from="Bsouth-B" to="Bsouth-B.1" fromLane="0" toLane="1" via=":Bsouth-B.1_0_1" dir="s" state="M"/>
    <connection from="Bsouth-B.1" to="B-C" fromLane="0" toLane="0" via=":B_7_0" tl="B" linkIndex="11" dir="r" state="o"/>
    <connection from="Bsouth-B.1" to="B-Bnorth" fromLane="0" toLane="0" via=":B_8_0" tl="B" linkIndex="12" dir="s" state="o"/>
    <connection from="Bsouth-B.1" to="B-A" fromLane="1" toLane="1" via=":B_9_0" tl="B" linkIndex="13" dir="l" state="o"/>
    <connection from="C-B" to="C-B.1" fromLane="0" toLane="0" via=":C-B.1_0_0" dir="s" state="M"/>
    <connection from="C-B" to="C-B.1" fromLane="1" toLane="1" via=":C-B.1_0_1" dir="s" state="M"/>
    <connection from="C-B" to="C-B.1" fromLane="1" toLane="2" via=":C-B.1_0_2" dir="s" state="M"/>
    <connection from="C-B.1" to="B-Bnorth" fromLane="0" toLane="0" via=":B_3_0" tl="B" linkIndex="4" dir="r" state="O"/>
    <connection from="C-B.1" to="B-A" fromLane="0" toLane="0" via=":B_4_0" tl="B" linkIndex="5" dir="s" state="O"/>
    <connection from="C-B.1" to="B-A" fromLane="1" toLane="1" via=":B_4_1" tl="B" linkIndex="6" dir="s" state="O"/>
    <connection from="C-B.1" to="B-Bsouth" fromLane="2" toLane="0" via=":B_6_0" tl="B" linkIndex="7" dir="l" state="o"/>
    <connection from="C-D" to="C-D.1" fromLane="0" toLane="0" via=":C-D.1_0_0" dir="s" state="M"/>
    <connection from="C-D" to="C-D.1" fromLane="1" toLane="1" via=":C-D.1_0_1" dir="s" state="M"/>
    <connection from="C-D" to="C-D.1" fromLane="1" toLane="2" via=":C-D.1_0_2" dir="s" state="M"/>
    <connection from="C-D.1" to="D-Dsouth" fromLane="0" toLane="0" via=":D_10_0" tl="D" linkIndex="0" dir="r" state="O"/>
    <connection from="C-D.1" to="D-E" fromLane="0" toLane="0" via=":D_11_0" tl="D" linkIndex="1" dir="s" state="O"/>
    <connection from="C-D.1" to="D-E" fromLane="1" toLane="1" via=":D_11_1" tl="D" linkIndex="2" dir="s" state="O"/>
    <connection from="C-D.1" to="D-Dnorth" fromLane="2" toLane="0" via=":D_13_0" tl="D" linkIndex="3" dir="l" state="o"/>
    <connection from="Cnorth-C" to="Cnorth-C.1" fromLane="0" toLane="0" via=":Cnorth-C.1_0_0" dir="s" state="M"/>
    <connection from="Cnorth-C" to="Cnorth-C.1" fromLane="0" toLane="1" via=":Cnorth-C.1_0_1" dir="s" state="M"/>
    <connection from="Cnorth-C.1" to="C-B" fromLane="0" toLane="0" via=":C_0_0" tl="C" linkIndex="8" dir="r" state="o"/>
    <connection from="Cnorth-C.1" to="C-Csouth" fromLane="0" toLane="0" via=":C_1_0" tl="C" linkIndex="9" dir="s" state="o"/>
    <connection from="Cnorth-C.1" to="C-D" fromLane="1" toLane="1" via=":C_2_0" tl="C" linkIndex="10" dir="l" state="o"/>
    <connection from="Csouth-C" to="Csouth-C.1" fromLane="0" toLane="0" via=":Csouth-C.1_0_0" dir="s" state="M"/>
    <connection from="Csouth-C" to="Csouth-C.1" fromLane="0" toLane="1" via=":Csouth-C.1_0_1" dir="s" state="M"/>
    <connection from="Csouth-C.1" to="C-D" fromLane="0" toLane="0" via=":C_7_0" tl="C" linkIndex="11" dir="r" state="o"/>
    <connection from="Csouth-C.1" to="C-Cnorth" fromLane="0" toLane="0" via=":C_8_0" tl="C" linkIndex="12" dir="s" state="o"/>
    <connection from="Csouth-C.1" to="C-B" fromLane="1" toLane="1" via=":C_9_0" tl="C" linkIndex="13" dir="l" state="o"/>
    <connection from="D-C" to="D-C.1" fromLane="0" toLane="0" via=":D-C.1_0_0" dir="s" state="M"/>
    <connection from="D-C" to="D-C.1" fromLane="1" toLane="1" via=":D-C.1_0_1" dir="s" state="M"/>
    <connection from="D-C" to="D-C.1" fromLane="1" toLane="2" via=":D-C.1_0_2" dir="s" state="M"/>
    <connection from="D-C.1" to="C-Cnorth" fromLane="0" toLane="0" via=":C_3_0" tl="C" linkIndex="4" dir="r" state="O"/>
    <connection from="D-C.1" to="C-B" fromLane="0" toLane="0" via=":C_4_0" tl="C" linkIndex="5" dir="s" state="O"/>
    <connection from="D-C.1" to="C-B" fromLane="1" toLane="1" via=":C_4_1" tl="C" linkIndex="6" dir="s" state="O"/>
    <connection from="D-C.1" to="C-Csouth" fromLane="2" toLane="0" via=":C_6_0" tl="C" linkIndex="7" dir="l" state="o"/>
    <connection from="D-E" to="D-E.1" fromLane="0" toLane="0" via=":D-E.1_0_0" dir="s" state="M"/>
    <connection from="D-E" to="D-E.1" fromLane="1" toLane="1" via=":D-E.1_0_1" dir="s" state="M"/>
    <connection from="D-E" to="D-E.1" fromLane="1" toLane="2" via=":D-E.1_0_2" dir="s" state="M"/>
    <connection from="D-E.1" to="E-Esouth" fromLane="0" toLane="0" via=":E_10_0" tl="E" linkIndex="0" dir="r" state="O"/>
    <connection from="D-E.1" to="E-east" fromLane="0" toLane="0" via=":E_11_0" tl="E" linkIndex="1" dir="s" state="O"/>
    <connection from="D-E.1" to="E-east" fromLane="1" toLane="1" via=":E_11_1" tl="E" linkIndex="2" dir="s" state="O"/>
    <connection from="D-E.1" to="E-Enorth" fromLane="2" toLane="0" via=":E_13_0" tl="E" linkIndex="3" dir="l" state="o"/>
    <connection from="Dnorth-D" to="Dnorth-D.1" fromLane="0" toLane="0" via=":Dnorth-D.1_0_0" dir="s" state="M"/>
    <connection from="Dnorth-D" to="Dnorth-D.1" fromLane="0" toLane="1" via=":Dnorth-D.1_0_1" dir="s" state="M"/>
    <connection from="Dnorth-D.1" to="D-C" fromLane="0" toLane="0" via=":D_0_0" tl="D" linkIndex="8" dir="r" state="o"/>
    <connection from="Dnorth-D.1" to="D-Dsouth" fromLane="0" toLane="0" via=":D_1_0" tl="D" linkIndex="9" dir="s" state="o"/>
    <connection from="Dnorth-D.1" to="D-E" fromLane="1" toLane="1" via=":D_2_0" tl="D" linkIndex="10" dir="l" state="o"/>
    <connection from="Dsouth-D" to="Dsouth-D.1" fromLane="0" toLane="0" via=":Dsouth-D.1_0_0" dir="s" state="M"/>
    <connection from="Dsouth-D" to="Dsouth-D.1" fromLane="0" toLane="1" via=":Dsouth-D.1_0_1" dir="s" state="M"/>
    <connection from="Dsouth-D.1" to="D-E" fromLane="0" toLane="0" via=":D_7_0" tl="D" linkIndex="11" dir="r" state="o"/>
    <connection from="Dsouth-D.1" to="D-Dnorth" fromLane="0" toLane="0" via=":D_8_0" tl="D" linkIndex="12" dir="s" state="o"/>
    <connection from="Dsouth-D.1" to="D-C" fromLane="1" toLane="1" via=":D_9_0" tl="D" linkIndex="13" dir="l" state="o"/>
    <connection from="E-D" to="E-D.1" fromLane="0" toLane="0" via=":E-D.1_0_0" dir="s" state="M"/>
    <connection from="E-D" to="E-D.1" fromLane="1" toLane="1" via=":E-D.1_0_1" dir="s" state="M"/>
    <connection from="E-D" to="E-D.1" fromLane="1" toLane="2" via=":E-D.1_0_2" dir="s" state="M"/>
    <connection from="E-D.1" to="D-Dnorth" fromLane="0" toLane="0" via=":D_3_0" tl="D" linkIndex="4" dir="r" state="O"/>
    <connection from="E-D.1" to="D-C" fromLane="0" toLane="0" via=":D_4_0" tl="D" linkIndex="5" dir="s" state="O"/>
    <connection from="E-D.1" to="D-C" fromLane="1" toLane="1" via=":D_4_1" tl="D" linkIndex="6" dir="s" state="O"/>
    <connection from="E-D.1" to="D-Dsouth" fromLane="2" toLane="0" via=":D_6_0" tl="D" linkIndex="7" dir="l" state="o"/>
    <connection from="Enorth-E" to="Enorth-E.1" fromLane="0" toLane="0" via=":Enorth-E.1_0_0" dir="s" state="M"/>
    <connection from="Enorth-E" to="Enorth-E.1" fromLane="0" toLane="1" via=":Enorth-E.1_0_1" dir="s" state="M"/>
    <connection from="Enorth-E.1" to="E-D" fromLane="0" toLane="0" via=":E_0_0" tl="E" linkIndex="8" dir="r" state="o"/>
    <connection from="Enorth-E.1" to="E-Esouth" fromLane="0" toLane="0" via=":E_1_0" tl="E" linkIndex="9" dir="s" state="o"/>
    <connection from="Enorth-E.1" to="E-east" fromLane="1" toLane="1" via=":E_2_0" tl="E" linkIndex="10" dir="l" state="o"/>
    <connection from="Esouth-E" to="Esouth-E.1" fromLane="0" toLane="0" via=":Esouth-E.1_0_0" dir="s" state="M"/>
    <connection from="Esouth-E" to="Esouth-E.1" fromLane="0" toLane="1" via=":Esouth-E.1_0_1" dir="s" state="M"/>
    <connection from="Esouth-E.1" to="E-east" fromLane="0" toLane="0" via=":E_7_0" tl="E" linkIndex="11" dir="r" state="o"/>
    <connection from="Esouth-E.1" to="E-Enorth" fromLane="0" toLane="0" via=":E_8_0" tl="E" linkIndex="12" dir="s" state="o"/>
    <connection from="Esouth-E.1" to="E-D" fromLane="1" toLane="1" via=":E_9_0" tl="E" linkIndex="13" dir="l" state="o"/>
    <connection from="east-E" to="east-E.1" fromLane="0" toLane="0" via=":east-E.1_0_0" dir="s" state="M"/>
    <connection from="east-E" to="east-E.1" fromLane="1" toLane="1" via=":east-E.1_0_1" dir="s" state="M"/>
    <connection from="east-E" to="east-E.1" fromLane="1" toLane="2" via=":east-E.1_0_2" dir="s" state="M"/>
    <connection from="east-E.1" to="E-Enorth" fromLane="0" toLane="0" via=":E_3_0" tl="E" linkIndex="4" dir="r" state="O"/>
    <connection from="east-E.1" to="E-D" fromLane="0" toLane="0" via=":E_4_0" tl="E" linkIndex="5" dir="s" state="O"/>
    <connection from="east-E.1" to="E-D" fromLane="1" toLane="1" via=":E_4_1" tl="E" linkIndex="6" dir="s" state="O"/>
    <connection from="east-E.1" to="E-Esouth" fromLane="2" toLane="0" via=":E_6_0" tl="E" linkIndex="7" dir="l" state="o"/>
    <connection from="west-A" to="west-A.1" fromLane="0" toLane="0" via=":west-A.1_0_0" dir="s" state="M"/>
    <connection from="west-A" to="west-A.1" fromLane="1" toLane="1" via=":west-A.1_0_1" dir="s" state="M"/>
    <connection from="west-A" to="west-A.1" fromLane="1" toLane="2" via=":west-A.1_0_2" dir="s" state="M"/>
    <connection from="west-A.1" to="A-Asouth" fromLane="0" toLane="0" via=":A_10_0" tl="A" linkIndex="0" dir="r" state="O"/>
    <connection from="west-A.1" to="A-B" fromLane="0" toLane="0" via=":A_11_0" tl="A" linkIndex="1" dir="s" state="O"/>
    <connection from="west-A.1" to="A-B" fromLane="1" toLane="1" via=":A_11_1" tl="A" linkIndex="2" dir="s" state="O"/>
    <connection from="west-A.1" to="A-Anorth" fromLane="2" toLane="0" via=":A_13_0" tl="A" linkIndex="3" dir="l" state="o"/>

    <connection from=":A_0" to="A-west" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A_1" to="A-Asouth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A_2" to="A-B" fromLane="0" toLane="1" via=":A_14_0" dir="l" state="m"/>
    <connection from=":A_14" to="A-B" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A_3" to="A-Anorth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A_4" to="A-west" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A_4" to="A-west" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":A_6" to="A-Asouth" fromLane="0" toLane="0" via=":A_15_0" dir="l" state="m"/>
    <connection from=":A_15" to="A-Asouth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A_7" to="A-B" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A_8" to="A-Anorth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A_9" to="A-west" fromLane="0" toLane="1" via=":A_16_0" dir="l" state="m"/>
    <connection from=":A_16" to="A-west" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":A_10" to="A-Asouth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A_11" to="A-B" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A_11" to="A-B" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":A_13" to="A-Anorth" fromLane="0" toLane="0" via=":A_17_0" dir="l" state="m"/>
    <connection from=":A_17" to="A-Anorth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A-B.1_0" to="A-B.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A-B.1_0" to="A-B.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":A-B.1_0" to="A-B.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":Anorth-A.1_0" to="Anorth-A.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Anorth-A.1_0" to="Anorth-A.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":Asouth-A.1_0" to="Asouth-A.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Asouth-A.1_0" to="Asouth-A.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B_0" to="B-A" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B_1" to="B-Bsouth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B_2" to="B-C" fromLane="0" toLane="1" via=":B_14_0" dir="l" state="m"/>
    <connection from=":B_14" to="B-C" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B_3" to="B-Bnorth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B_4" to="B-A" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B_4" to="B-A" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B_6" to="B-Bsouth" fromLane="0" toLane="0" via=":B_15_0" dir="l" state="m"/>
    <connection from=":B_15" to="B-Bsouth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B_7" to="B-C" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B_8" to="B-Bnorth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B_9" to="B-A" fromLane="0" toLane="1" via=":B_16_0" dir="l" state="m"/>
    <connection from=":B_16" to="B-A" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":B_10" to="B-Bsouth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B_11" to="B-C" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B_11" to="B-C" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B_13" to="B-Bnorth" fromLane="0" toLane="0" via=":B_17_0" dir="l" state="m"/>
    <connection from=":B_17" to="B-Bnorth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B-A.1_0" to="B-A.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B-A.1_0" to="B-A.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B-A.1_0" to="B-A.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":B-C.1_0" to="B-C.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B-C.1_0" to="B-C.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":B-C.1_0" to="B-C.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":Bnorth-B.1_0" to="Bnorth-B.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Bnorth-B.1_0" to="Bnorth-B.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":Bsouth-B.1_0" to="Bsouth-B.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Bsouth-B.1_0" to="Bsouth-B.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C_0" to="C-B" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_1" to="C-Csouth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_2" to="C-D" fromLane="0" toLane="1" via=":C_14_0" dir="l" state="m"/>
    <connection from=":C_14" to="C-D" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C_3" to="C-Cnorth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_4" to="C-B" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_4" to="C-B" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C_6" to="C-Csouth" fromLane="0" toLane="0" via=":C_15_0" dir="l" state="m"/>
    <connection from=":C_15" to="C-Csouth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C_7" to="C-D" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_8" to="C-Cnorth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_9" to="C-B" fromLane="0" toLane="1" via=":C_16_0" dir="l" state="m"/>
    <connection from=":C_16" to="C-B" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":C_10" to="C-Csouth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C_11" to="C-D" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C_11" to="C-D" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C_13" to="C-Cnorth" fromLane="0" toLane="0" via=":C_17_0" dir="l" state="m"/>
    <connection from=":C_17" to="C-Cnorth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C-B.1_0" to="C-B.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C-B.1_0" to="C-B.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C-B.1_0" to="C-B.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":C-D.1_0" to="C-D.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C-D.1_0" to="C-D.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":C-D.1_0" to="C-D.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":Cnorth-C.1_0" to="Cnorth-C.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Cnorth-C.1_0" to="Cnorth-C.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":Csouth-C.1_0" to="Csouth-C.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Csouth-C.1_0" to="Csouth-C.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":D_0" to="D-C" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D_1" to="D-Dsouth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D_2" to="D-E" fromLane="0" toLane="1" via=":D_14_0" dir="l" state="m"/>
    <connection from=":D_14" to="D-E" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D_3" to="D-Dnorth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D_4" to="D-C" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D_4" to="D-C" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":D_6" to="D-Dsouth" fromLane="0" toLane="0" via=":D_15_0" dir="l" state="m"/>
    <connection from=":D_15" to="D-Dsouth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D_7" to="D-E" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D_8" to="D-Dnorth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D_9" to="D-C" fromLane="0" toLane="1" via=":D_16_0" dir="l" state="m"/>
    <connection from=":D_16" to="D-C" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":D_10" to="D-Dsouth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D_11" to="D-E" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D_11" to="D-E" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":D_13" to="D-Dnorth" fromLane="0" toLane="0" via=":D_17_0" dir="l" state="m"/>
    <connection from=":D_17" to="D-Dnorth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D-C.1_0" to="D-C.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D-C.1_0" to="D-C.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":D-C.1_0" to="D-C.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":D-E.1_0" to="D-E.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D-E.1_0" to="D-E.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":D-E.1_0" to="D-E.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":Dnorth-D.1_0" to="Dnorth-D.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Dnorth-D.1_0" to="Dnorth-D.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":Dsouth-D.1_0" to="Dsouth-D.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Dsouth-D.1_0" to="Dsouth-D.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":E_0" to="E-D" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E_1" to="E-Esouth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E_2" to="E-east" fromLane="0" toLane="1" via=":E_14_0" dir="l" state="m"/>
    <connection from=":E_14" to="E-east" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":E_3" to="E-Enorth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E_4" to="E-D" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E_4" to="E-D" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":E_6" to="E-Esouth" fromLane="0" toLane="0" via=":E_15_0" dir="l" state="m"/>
    <connection from=":E_15" to="E-Esouth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E_7" to="E-east" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E_8" to="E-Enorth" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E_9" to="E-D" fromLane="0" toLane="1" via=":E_16_0" dir="l" state="m"/>
    <connection from=":E_16" to="E-D" fromLane="0" toLane="1" dir="l" state="M"/>
    <connection from=":E_10" to="E-Esouth" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E_11" to="E-east" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E_11" to="E-east" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":E_13" to="E-Enorth" fromLane="0" toLane="0" via=":E_17_0" dir="l" state="m"/>
    <connection from=":E_17" to="E-Enorth" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E-D.1_0" to="E-D.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E-D.1_0" to="E-D.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":E-D.1_0" to="E-D.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":Enorth-E.1_0" to="Enorth-E.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Enorth-E.1_0" to="Enorth-E.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":Esouth-E.1_0" to="Esouth-E.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":Esouth-E.1_0" to="Esouth-E.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":east-E.1_0" to="east-E.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":east-E.1_0" to="east-E.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":east-E.1_0" to="east-E.1" fromLane="2" toLane="2" dir="s" state="M"/>
    <connection from=":west-A.1_0" to="west-A.1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":west-A.1_0" to="west-A.1" fromLane="1" toLane="1" dir="s" state="M"/>
    <connection from=":west-A.1_0" to="west-A.1" fromLane="2" toLane="2" dir="s" state="M"/>

</net>
