<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2027-01-04T18:09:36.049289+00:00 by Eclipse SUMO libsumo 1.28.0
-->

<tripinfos xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/tripinfo_file.xsd">
    <tripinfo id="main.0" depart="2.00" departLane="left0A0_0" departPos="5.10" departSpeed="13.89" departDelay="0.00" arrival="24.00" arrivalLane="A0right0_0" arrivalPos="142.80" arrivalSpeed="13.32" duration="22.00" routeLength="294.90" waitingTime="0.00" waitingCount="0" stopTime="0.00" timeLoss="0.97" rerouteNo="0" devices="tripinfo_main.0 routing_main.0 emissions_main.0" vType="DEFAULT_VEHTYPE" speedFactor="1.02" vaporized="">
        <emissions CO_abs="280.22" CO2_abs="44167.91" HC_abs="1.88" PMx_abs="5.83" NOx_abs="16.00" fuel_abs="14318.71" electricity_abs="0.00"/>
    </tripinfo>
    <tripinfo id="main.1" depart="4.00" departLane="left0A0_0" departPos="5.10" departSpeed="13.10" departDelay="0.00" arrival="28.00" arrivalLane="A0right0_0" arrivalPos="142.80" arrivalSpeed="12.95" duration="24.00" routeLength="294.90" waitingTime="0.00" waitingCount="0" stopTime="0.00" timeLoss="1.15" rerouteNo="0" devices="tripinfo_main.1 routing_main.1 emissions_main.1" vType="DEFAULT_VEHTYPE" speedFactor="0.94" vaporized="">
        <emissions CO_abs="246.77" CO2_abs="48398.29" HC_abs="1.66" PMx_abs="6.69" NOx_abs="17.47" fuel_abs="15690.21" electricity_abs="0.00"/>
    </tripinfo>
    <tripinfo id="main.2" depart="6.00" departLane="left0A0_0" departPos="5.10" departSpeed="12.77" departDelay="1.00" arrival="-1.00" arrivalLane="" arrivalPos="-1.00" arrivalSpeed="-1.00" duration="24.00" routeLength="281.09" waitingTime="0.00" waitingCount="0" stopTime="0.00" timeLoss="0.99" rerouteNo="0" devices="tripinfo_main.2 routing_main.2 emissions_main.2" vType="DEFAULT_VEHTYPE" speedFactor="0.92" vaporized="">
        <emissions CO_abs="226.85" CO2_abs="43106.97" HC_abs="1.52" PMx_abs="5.54" NOx_abs="15.43" fuel_abs="13974.79" electricity_abs="0.00"/>
    </tripinfo>
    <tripinfo id="main.3" depart="14.00" departLane="left0A0_0" departPos="5.10" departSpeed="12.22" departDelay="0.00" arrival="-1.00" arrivalLane="" arrivalPos="-1.00" arrivalSpeed="-1.00" duration="16.00" routeLength="171.34" waitingTime="0.00" waitingCount="0" stopTime="0.00" timeLoss="0.98" rerouteNo="0" devices="tripinfo_main.3 routing_main.3 emissions_main.3" vType="DEFAULT_VEHTYPE" speedFactor="0.88" vaporized="">
        <emissions CO_abs="123.82" CO2_abs="28443.83" HC_abs="0.83" PMx_abs="3.71" NOx_abs="10.17" fuel_abs="9221.19" electricity_abs="0.00"/>
    </tripinfo>
    <tripinfo id="main.4" depart="18.00" departLane="left0A0_0" departPos="5.10" departSpeed="11.84" departDelay="0.00" arrival="-1.00" arrivalLane="" arrivalPos="-1.00" arrivalSpeed="-1.00" duration="12.00" routeLength="125.70" waitingTime="0.00" waitingCount="0" stopTime="0.00" timeLoss="0.73" rerouteNo="0" devices="tripinfo_main.4 routing_main.4 emissions_main.4" vType="DEFAULT_VEHTYPE" speedFactor="0.88" vaporized="end">
        <emissions CO_abs="75.74" CO2_abs="19117.27" HC_abs="0.51" PMx_abs="2.66" NOx_abs="6.89" fuel_abs="6197.63" electricity_abs="0.00"/>
    </tripinfo>
    <tripinfo id="main.5" depart="26.00" departLane="left0A0_0" departPos="5.10" departSpeed="11.54" departDelay="0.00" arrival="-1.00" arrivalLane="" arrivalPos="-1.00" arrivalSpeed="-1.00" duration="4.00" routeLength="37.59" waitingTime="0.00" waitingCount="0" stopTime="0.00" timeLoss="0.25" rerouteNo="0" devices="tripinfo_main.5 routing_main.5 emissions_main.5" vType="DEFAULT_VEHTYPE" speedFactor="0.98" vaporized="end">
        <emissions CO_abs="45.19" CO2_abs="8546.42" HC_abs="0.30" PMx_abs="1.12" NOx_abs="3.07" fuel_abs="2770.65" electricity_abs="0.00"/>
    </tripinfo>
    <tripinfo id="main.6" depart="28.00" departLane="left0A0_0" departPos="5.10" departSpeed="11.71" departDelay="1.00" arrival="-1.00" arrivalLane="" arrivalPos="-1.00" arrivalSpeed="-1.00" duration="2.00" routeLength="12.99" waitingTime="0.00" waitingCount="0" stopTime="0.00" timeLoss="0.08" rerouteNo="0" devices="tripinfo_main.6 routing_main.6 emissions_main.6" vType="DEFAULT_VEHTYPE" speedFactor="1.01" vaporized="end">
        <emissions CO_abs="46.03" CO2_abs="5798.96" HC_abs="0.30" PMx_abs="0.45" NOx_abs="2.03" fuel_abs="1879.93" electricity_abs="0.00"/>
    </tripinfo>
</tripinfos>
