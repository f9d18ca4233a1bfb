<?xml version="1.0" encoding="UTF-8"?>

<!-- generated on 2027-01-04T18:09:36.049542+00:00 by Eclipse SUMO libsumo 1.28.0
-->

<statistics xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/statistic_file.xsd">
    <performance clockBegin="1799086176.05" clockEnd="1799086178.90" clockDuration="2.85" traciDuration="0.00" realTimeFactor="10.53" vehicleUpdatesPerSecond="36.50" personUpdatesPerSecond="0.00" begin="0.00" end="30.00" duration="30.00"/>
    <vehicles loaded="7" inserted="7" running="5" waiting="0"/>
    <teleports total="0" jam="0" yield="0" wrongLane="0"/>
    <safety collisions="0" emergencyStops="0" emergencyBraking="0"/>
    <persons loaded="0" running="0" jammed="0"/>
    <personTeleports total="0" abortWait="0" wrongDest="0"/>
    <vehicleTripStatistics count="7" routeLength="174.07" speed="10.64" duration="14.86" waitingTime="0.00" timeLoss="0.74" departDelay="0.28" departDelayWaiting="0.00" totalTravelTime="104.00" totalDepartDelay="2.00"/>
    <pedestrianStatistics number="0" routeLength="0.00" duration="0.00" timeLoss="0.00"/>
    <rideStatistics number="0"/>
    <transportStatistics number="0"/>
</statistics>
