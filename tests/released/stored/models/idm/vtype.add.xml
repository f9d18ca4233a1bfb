<additional>
  <vType id="calibrated_idm" carFollowModel="IDM" accel="0.5687" decel="0.5" tau="1.006" minGap="4.169" maxSpeed="21.77" />
</additional>
