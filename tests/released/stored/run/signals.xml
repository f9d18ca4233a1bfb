<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2027-01-04T18:09:36.050353+00:00 by Eclipse SUMO libsumo 1.28.0
-->

<tlsStates xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/tlsstates_file.xsd">
    <tlsState time="0.00" id="A0" programID="online" phase="0" state="GGgrrrGGgrrr"/>
    <tlsState time="6.00" id="A0" programID="online" phase="0" state="yyyrrryyyrrr"/>
    <tlsState time="9.00" id="A0" programID="online" phase="0" state="rrrGGgrrrGGg"/>
</tlsStates>
